#include "leakbound/mechanism.h"

#include <gtest/gtest.h>

#include "certify/fixtures.h"
#include "support/errors.h"

namespace leakbound {
namespace {

TEST(Mechanism, ExistsOnlyWhenItsBoundHolds) {
  const Counts counts = integer_counts({{1, 0}, {0, 1}});
  const MechanismSpec spec = spec_of(noisy_copy(3 * kQuarter), criterion_of("l1", 0.5));
  const Mechanism mechanism = Mechanism::certify(counts, spec);
  EXPECT_EQ(mechanism.spec(), spec);
  EXPECT_TRUE(mechanism.certificate().holds);

  const MechanismSpec over = spec_of(noisy_copy(3 * kQuarter + 1), spec.criterion);
  EXPECT_TRUE(fails_with<BoundError>([&] { Mechanism::certify(counts, over); }, {"bound of 0.5"}));
}

TEST(Mechanism, KeepsNoColumnThatItDoesNotNeed) {
  Counts counts({"name", "y", "s"});
  counts.add({"a", "y0", "s0"});
  counts.add({"b", "y0", "s0"});
  EXPECT_EQ(Mechanism::certify(counts, spec_of({{kAll}})).counts(), integer_counts({{2}}));
}

}  // namespace
}  // namespace leakbound
