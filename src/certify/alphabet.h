#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound::certify {

/// Numbers the distinct tuples that rows have at some positions, in order of first appearance. It
/// points into the rows, which must outlive it.
class Alphabet {
 public:
  explicit Alphabet(std::vector<std::size_t> positions);
  /// An alphabet of whole rows.
  static Alphabet of_width(std::size_t width);

  /// The number of the row's tuple, which equals the old size() when the tuple is new.
  std::uint32_t add(const Cells& row);
  /// Looks up a tuple given on its own, not within a row.
  [[nodiscard]] std::optional<std::uint32_t> find(const Cells& tuple) const;

  [[nodiscard]] Cells tuple(std::uint32_t number) const;
  [[nodiscard]] std::size_t size() const { return first_rows_.size(); }

 private:
  std::vector<std::size_t> positions_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<const Cells*> first_rows_;
};

}  // namespace leakbound::certify
