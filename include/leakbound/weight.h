#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace leakbound {

/// How often a row occurs: a 64-bit count, or an exact non-negative decimal below 2^64.
/// Sums are exact, so they do not depend on the order of the rows.
class Weight {
 public:
  Weight() = default;
  explicit Weight(std::uint64_t count) : whole_(count) {}

  /// Reads "12", "0.25" or "1.5e-3". Throws InputError for anything else.
  static Weight parse(std::string_view text);

  /// Throws InputError when the sum reaches 2^64.
  Weight& operator+=(const Weight& other);
  bool operator==(const Weight& other) const;

  /// The value, when it is a whole number.
  [[nodiscard]] std::optional<std::uint64_t> count() const;
  [[nodiscard]] double to_double() const;
  /// The exact value as digits with at most one point, no exponent and no trailing zeros.
  [[nodiscard]] std::string to_string() const;

 private:
  struct Fraction;
  std::uint64_t whole_ = 0;
  std::shared_ptr<const Fraction> fraction_;  // Null for a whole number.
};

}  // namespace leakbound
