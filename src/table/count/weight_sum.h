#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/uint128.h"
#include "leakbound/weight.h"

namespace leakbound {

/// A weight in fixed point, which takes no allocation to read or to add.
struct FixedWeight {
  static constexpr int kDecimals = 38;

  std::uint64_t whole = 0;
  Uint128 fraction = 0;  ///< In units of 10^-kDecimals.

  /// Reads the usual spellings. Whatever it declines, valid or not, is for Weight::parse().
  static std::optional<FixedWeight> parse(std::string_view text);
};

/// An exact sum. Overflow shows only in total(), because the row at which a partial sum overflows
/// would depend on how rows were shared among threads.
class WeightSum {
 public:
  void add_one() { ++whole_; }
  void add(const FixedWeight& weight);
  void add(const Weight& weight);

  /// Throws InputError when the sum has reached 2^64.
  [[nodiscard]] Weight total() const;

 private:
  Uint128 whole_ = 0;
  Uint128 fraction_ = 0;
  Weight rest_;
};

}  // namespace leakbound
