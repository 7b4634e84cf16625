#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "leakbound/counts.h"
#include "table/csv/csv_row.h"

namespace leakbound {

/// Numbers tuples of cells from zero, in order of insertion. It compares raw bytes, so a quoted and
/// an unquoted spelling get two numbers. All tuples must have as many cells, and lie in a text with
/// kTextPadding after it.
class TupleIndex {
 public:
  TupleIndex();

  [[nodiscard]] std::optional<std::size_t> find(const char* text,
                                                std::span<const CellSpan> cells) const;
  /// Looks up one row of `cells` for each of `numbers`, and stops before the first that it does not
  /// know. Returns how many it found.
  std::size_t find_each(const char* text, std::span<const CellSpan> cells,
                        std::span<std::size_t> numbers) const;

  /// Numbers a tuple that find() did not know.
  std::size_t insert(const char* text, std::span<const CellSpan> cells);

  /// The tuple with that number, as it was in the text.
  [[nodiscard]] Cells tuple(std::size_t number, std::size_t width) const;
  [[nodiscard]] std::size_t size() const { return key_starts_.size(); }

 private:
  static constexpr std::uint64_t kFree = 0;

  struct Slot {
    std::uint64_t hash = kFree;
    std::size_t key = 0;
  };

  template <std::size_t Width>
  std::size_t find_short(const char* text, const CellSpan* cells,
                         std::span<std::size_t> numbers) const;
  void place(Slot slot);
  void grow();

  /// Open addressing, with a power of two of slots.
  std::vector<Slot> slots_;
  /// Each tuple's number and then its key: for each cell, its size and its bytes padded with zeros.
  std::vector<std::uint64_t> keys_;
  std::vector<std::size_t> key_starts_;
};

}  // namespace leakbound
