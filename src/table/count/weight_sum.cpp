#include "table/count/weight_sum.h"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <limits>

#include "base/limits.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

constexpr int kMostDigits = std::numeric_limits<std::uint64_t>::digits10;
constexpr std::uint64_t kLargestCount = std::numeric_limits<std::uint64_t>::max();

constexpr auto kPowersOfTen = [] {
  std::array<Uint128, FixedWeight::kDecimals + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) {
    powers[i] = 10 * powers[i - 1];
  }
  return powers;
}();

Uint128 power_of_ten(int exponent) { return kPowersOfTen[static_cast<std::size_t>(exponent)]; }

/// Appends the leading digits of `text` to `value`, and returns how many there were. Stops early
/// when another might not fit.
int take_digits(std::string_view& text, std::uint64_t& value) {
  int count = 0;
  for (; !text.empty() && text[0] >= '0' && text[0] <= '9' && value < kLargestCount / 10; ++count) {
    value = 10 * value + static_cast<unsigned>(text[0] - '0');
    text.remove_prefix(1);
  }
  return count;
}

}  // namespace

std::optional<FixedWeight> FixedWeight::parse(std::string_view text) {
  std::uint64_t digits = 0;
  if (text.size() > kMaxWeightLength || take_digits(text, digits) == 0) {
    return std::nullopt;
  }
  if (text.empty()) {
    return FixedWeight{digits};
  }
  int decimals = 0;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    decimals = take_digits(text, digits);
  }
  if (text.starts_with("e-") || text.starts_with("E-")) {
    text.remove_prefix(2);
    std::uint64_t exponent = 0;
    if (take_digits(text, exponent) == 0 || exponent > kDecimals) {
      return std::nullopt;
    }
    decimals += static_cast<int>(exponent);
  }
  if (!text.empty() || decimals > kDecimals) {
    return std::nullopt;
  }
  const Uint128 unit = power_of_ten(kDecimals - decimals);
  if (decimals > kMostDigits) {
    return FixedWeight{0, digits * unit};
  }
  const auto one = static_cast<std::uint64_t>(power_of_ten(decimals));
  return FixedWeight{digits / one, digits % one * unit};
}

void WeightSum::add(const FixedWeight& weight) {
  fraction_ += weight.fraction;
  const bool carry = fraction_ >= kPowersOfTen.back();
  fraction_ -= carry ? kPowersOfTen.back() : 0;
  whole_ += Uint128{weight.whole} + (carry ? 1 : 0);
}

void WeightSum::add(const Weight& weight) {
  try {
    rest_ += weight;
  } catch (const InputError&) {
    whole_ += Uint128{kLargestCount} + 1;
  }
}

Weight WeightSum::total() const {
  if (whole_ > kLargestCount) {
    throw InputError("the weights add up to 2^64 or more; scale them down");
  }
  Weight sum(static_cast<std::uint64_t>(whole_));
  if (fraction_ != 0) {
    sum += Weight::parse(fmt::format("{}e-{}", fraction_, FixedWeight::kDecimals));
  }
  return sum += rest_;
}

}  // namespace leakbound
