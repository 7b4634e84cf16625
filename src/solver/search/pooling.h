#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/source.h"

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

/// Inputs that say the same of the secret, and either the same of the target or each something of
/// their own, can be solved as one class and told apart again afterwards. Nothing is lost: the
/// least H(T|U) is the same for both sources.
class Pooling {
 public:
  explicit Pooling(const Source& source);

  /// One input per class.
  [[nodiscard]] const Source& pooled() const { return pooled_; }

  /// A mixture of the whole source as one of the classes. It leaks the same, and loses no more.
  [[nodiscard]] Mixture on_classes(Mixture mixture) const;

  /// Splits each output so that it holds one member of each of its classes. Any split is as good,
  /// so members that share the most of their `cells` go together. Without cells they go in order.
  [[nodiscard]] Mixture split(const Mixture& mixture, const CellCodes& cells) const;

 private:
  Source pooled_;
  std::vector<Sparse> members_;  // The masses of each class's inputs.
  std::vector<std::uint32_t> class_of_;
};

}  // namespace leakbound
