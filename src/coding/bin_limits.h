// A column of incomes has nearly as many values as rows, and counting each would take memory in
// proportion. But bins tell only a few values apart. Between two neighbouring such values, called
// limits here, any one cell can be counted in place of all the others, and no result changes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coding/labels.h"
#include "leakbound/coding.h"

namespace leakbound {

/// Reads the cells of a binned column as doubles. Rounding keeps the order of the exact values, but
/// may make two of them equal.
class BinValueReader {
 public:
  struct Reading {
    /// Infinite or NaN for a number that no double holds.
    double value = 0;
    /// A part of the cell.
    std::string_view unit{};
    /// Whether the cell shows a decimal mark or an order of dates that was not known.
    bool shows_notation = false;
  };

  /// Uses the kind, the notation and the missing markers of `form`.
  explicit BinValueReader(const ColumnCoding& form);

  /// Nothing for a missing value, and for a cell with no reading or with two.
  [[nodiscard]] std::optional<Reading> read(std::string_view cell) const;

  /// A quick way for the usual cells, which have only a minus, digits and the known decimal mark.
  /// Unlike read(), it also reads missing markers. Returns false for any other cell.
  [[nodiscard]] bool read_plain(std::string_view cell, double& value) const {
    const bool is_negative = cell.starts_with('-');
    const std::string_view digits = cell.substr(is_negative ? 1 : 0);
    std::uint64_t whole = 0;
    std::size_t decimals = 0;
    for (std::size_t at = 0; at < digits.size(); ++at) {
      const unsigned digit = static_cast<unsigned char>(digits[at]) - unsigned{'0'};
      if (digit < 10) {
        whole = 10 * whole + digit;
      } else if (digits[at] == mark_ && mark_ != '\0' && decimals == 0 && at + 1 < digits.size()) {
        decimals = digits.size() - at - 1;
      } else {
        return false;
      }
    }
    if (is_dated_ || digits.empty()) {
      return false;
    }
    if (digits.size() >= kPowersOfTen.size()) {
      return read_long(cell, value);
    }
    // Both numbers are exact, so their quotient is the nearest double.
    value = static_cast<double>(static_cast<std::int64_t>(whole)) / kPowersOfTen[decimals];
    value = is_negative ? 0 - value : value;
    return true;
  }

  [[nodiscard]] bool is_missing(std::string_view cell) const { return missing_.has_text(cell); }
  [[nodiscard]] bool is_dated() const { return is_dated_; }

 private:
  static constexpr std::array<double, 16> kPowersOfTen = {
      1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

  [[nodiscard]] static bool read_long(std::string_view cell, double& value);

  bool is_dated_;
  char mark_;
  std::string order_;
  MissingCells missing_;
};

struct BinLimits {
  /// How the column's cells are read.
  ColumnCoding form;
  /// Rising. A number that equals one of them is counted as it stands.
  std::vector<double> values{};
  /// A cell that shows the notation, and so must be counted as it stands even if it is a date.
  std::string example{};

  void add(std::span<const double> more);
  /// Adds all that these cells can mean, in any notation.
  void add_readings(const Cells& cells);
};

/// The limits of bins that are settled: their edges, and the numbers that mean "no value".
BinLimits limits_of(const ColumnCoding& coding);
/// The same for each binned column.
std::map<std::string, BinLimits> limits_of(const Coding& coding);

}  // namespace leakbound
