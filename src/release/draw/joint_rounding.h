// Turns a table of expected counts into whole numbers, in integer arithmetic alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/uint128.h"
#include "store/random.h"

namespace leakbound {

/// How many rows of one cohort are expected to get one line. A cohort is a set of rows that the
/// draw treats alike. They all have one secret, and their expected counts sum to a whole number.
struct ExpectedCount {
  std::uint32_t cohort = 0;
  std::uint32_t secret = 0;
  std::uint32_t line = 0;
  /// In rows times kKernelDenominator.
  Uint128 mass = 0;
};

enum class LineTotals { kWhole, kMadeWhole, kFractional };

/// If each line's total is within `tolerance` of a whole number of rows, and all of them together
/// are less than half a row away, this moves just enough mass to make them whole. Each cohort keeps
/// its total, and gets no line that it lacked. Otherwise it changes nothing.
LineTotals make_line_totals_whole(std::vector<ExpectedCount>& table, Uint128 tolerance);

/// Rounds each count down or up at random, so that its mean is unchanged. Each cohort keeps its
/// total. Each line's total, and its total for each secret, is rounded down or up as well.
std::vector<std::uint64_t> round_jointly(const std::vector<ExpectedCount>& table,
                                         RandomStream& random);

}  // namespace leakbound
