#include <gtest/gtest.h>

#include <cstdint>

#include "leakbound/audit.h"

namespace leakbound {
namespace {

constexpr std::uint64_t kAll = kKernelDenominator;

/// Two fair and independent bits, and a useful column that tells both.
Counts two_bits() {
  Counts counts({"a", "b", "y"});
  for (const std::string a : {"0", "1"}) {
    for (const std::string b : {"0", "1"}) {
      counts.add({a, b, a + b});
    }
  }
  return counts;
}

/// Shows `a` with weight `of_a`, and `b` otherwise. Each leaks the share of rows that show it.
MechanismSpec showing(std::uint64_t of_a, const Columns& priority) {
  MechanismSpec spec{.secret = {"a", "b"},
                     .useful = {"y"},
                     .target = {},
                     .criterion = {.name = "mi", .epsilon = 1.5},
                     .reads = {"y"},
                     .columns = {"u"},
                     .outputs = {{"a0"}, {"a1"}, {"b0"}, {"b1"}},
                     .kernel = {},
                     .priority = priority};
  for (const std::uint32_t a : {0, 1}) {
    for (const std::uint32_t b : {0, 1}) {
      spec.kernel.push_back(
          {{std::to_string(a) + std::to_string(b)}, {a, 2 + b}, {of_a, kAll - of_a}});
    }
  }
  return spec;
}

TEST(PriorityCheck, MeasuresBothPartsAndComparesThem) {
  const Audit kept = audit(two_bits(), showing(kAll / 4, {"a"}));
  ASSERT_TRUE(kept.priority.has_value());
  const PriorityLeakage parts = kept.priority.value_or(PriorityLeakage{});
  EXPECT_DOUBLE_EQ(parts.priority_bits, 0.25);
  EXPECT_DOUBLE_EQ(parts.other_bits, 0.75);
  EXPECT_TRUE(kept.holds);
  EXPECT_FALSE(audit(two_bits(), showing(kAll / 4, {"b"})).holds);
}

TEST(PriorityCheck, AllowsATieAndNoMoreThanTheTolerance) {
  // The parts differ by twice the shift, and 1e-9 lies between 2^-30 and 2^-29.
  EXPECT_TRUE(audit(two_bits(), showing(kAll / 2, {"a"})).holds);
  EXPECT_TRUE(audit(two_bits(), showing(kAll / 2 + (kAll >> 31U), {"a"})).holds);
  EXPECT_FALSE(audit(two_bits(), showing(kAll / 2 + (kAll >> 30U), {"a"})).holds);
}

TEST(PriorityCheck, StillBoundsTheWholeSecret) {
  MechanismSpec spec = showing(kAll / 4, {"a"});
  spec.criterion.epsilon = 0.99;
  const Audit result = audit(two_bits(), spec);
  EXPECT_TRUE(result.priority.value_or(PriorityLeakage{}).holds);
  EXPECT_FALSE(result.holds);
}

}  // namespace
}  // namespace leakbound
