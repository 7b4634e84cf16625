#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound {

/// An exact decimal. In binary, 0.3 would fall below the third multiple of 0.1.
class Decimal {
 public:
  Decimal() = default;
  explicit Decimal(std::int64_t whole);
  /// `digits` times ten to the `exponent`.
  Decimal(bool negative, std::string_view digits, int exponent);

  bool operator==(const Decimal& other) const = default;
  bool operator<(const Decimal& other) const;

  /// Digits with at most one point, no exponent and no needless zero.
  [[nodiscard]] std::string to_string() const;
  [[nodiscard]] double to_double() const;
  [[nodiscard]] int decimals() const { return exponent_ < 0 ? -exponent_ : 0; }

 private:
  [[nodiscard]] bool is_nearer_zero(const Decimal& other) const;

  bool negative_ = false;
  std::string digits_;  // No zero at either end, so zero has none.
  int exponent_ = 0;
};

/// The multiples of `step` above `low` and up to `high`, or nothing if there are more than `most`.
std::optional<std::vector<Decimal>> multiples_between(const Decimal& low, const Decimal& high,
                                                      const Decimal& step, std::size_t most);

/// A number above `low` and up to `high` that has as few digits as any.
Decimal roundest_between(const Decimal& low, const Decimal& high);

struct WrittenNumber {
  Decimal value;
  /// A currency sign or "%", as a part of the text that was read. It does not scale the value.
  std::string_view unit;
};

/// Reads a number as people and spreadsheets write it. Thousands marks must be in their places, so
/// that most cells can be read with only one of the two decimal marks.
std::optional<WrittenNumber> read_number(std::string_view text, char decimal_mark);

/// 1 for "inf", -1 for "-Infinity" and the like, and otherwise 0.
int infinite_sign(std::string_view text);

}  // namespace leakbound
