#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/sparse.h"

namespace leakbound {

/// For each useful column, a number for each input's cell. Equal cells have equal numbers.
using CellCodes = std::vector<std::vector<std::uint32_t>>;

/// The members of each class that have yet to be placed, searchable by likeness to another input.
class Partners {
 public:
  /// `cells` must have at least one column.
  Partners(const std::vector<Sparse>& members, const CellCodes& cells);

  /// Removes a member of class `c`, one that shares many cells with `like`.
  std::uint32_t take(std::size_t c, std::optional<std::uint32_t> like);

 private:
  // The inputs sorted with the columns in one rotation. Two inputs that differ in a single column
  // are close together in the rotation that has it last.
  struct Order {
    std::vector<std::uint32_t> input_at;
    std::vector<std::uint32_t> rank_of;
    std::vector<std::set<std::uint32_t>> waiting;  // The ranks, by class.
  };

  [[nodiscard]] std::size_t shared_cells(std::uint32_t a, std::uint32_t b) const;

  const CellCodes& cells_;
  std::vector<Order> orders_;
};

}  // namespace leakbound
