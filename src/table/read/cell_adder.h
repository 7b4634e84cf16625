// Works out the cells of learned mechanisms during a pass. The rest of the pass sees them as any
// other column, so counting, drawing and auditing need to know nothing of trees.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "coding/scoring.h"
#include "table/read/pass.h"

namespace leakbound {

class CellAdder {
 public:
  /// Both must outlive it. Some of `wanted` are the positions of the file's cell_columns().
  CellAdder(const OpenTable& file, const std::vector<std::size_t>& wanted);

  /// The positions to read from the table.
  [[nodiscard]] const std::vector<std::size_t>& stored() const { return stored_; }

  /// From rows that have stored(), those that have `wanted`. They last until the worker's next
  /// call.
  Rows add(std::size_t worker, const Rows& rows);

 private:
  /// The code of some bytes that were met before, in a slot that their hash chooses.
  struct Remembered {
    /// Padded with zeros.
    std::array<std::uint64_t, 4> words{};
    std::uint32_t size = 0;
    std::int16_t code = -1;
  };

  struct Room {
    /// By place in stored(). Their size is fixed, so memory does not grow with the rows.
    std::vector<std::vector<Remembered>> codes{};
    std::string text{};
    std::vector<CellSpan> cells{};
  };

  std::vector<std::uint8_t> codes_in(const Rows& rows, std::size_t place,
                                     const FeatureColumn& column, UnreadAmounts& unread,
                                     Room& room) const;

  const OpenTable& file_;
  const std::vector<std::size_t>& wanted_;
  std::vector<std::size_t> stored_;
  /// For each of `wanted_`, where it or the first of its inputs is among stored().
  std::vector<std::size_t> places_;
  /// The text of every label, and where each lies in it.
  std::string labels_;
  std::vector<CellSpan> label_spans_;
  std::vector<Room> rooms_;
};

}  // namespace leakbound
