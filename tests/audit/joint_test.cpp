#include <gtest/gtest.h>

#include <cmath>

#include "audit/limits.h"
#include "audit/simulation.h"
#include "leakbound/joint_audit.h"
#include "support/errors.h"

namespace leakbound {
namespace {

/// Publishes `column`, whose values are 0 and 1, as it is.
MechanismSpec publish(const std::string& column) {
  MechanismSpec spec = spec_of(noisy_copy(kAll));
  spec.useful = spec.reads = {column};
  spec.kernel[0].input = {"0"};
  spec.kernel[1].input = {"1"};
  return spec;
}

/// s is a xor b.
Counts exclusive_or() {
  Counts counts({"s", "a", "b"});
  for (const Cells& row :
       {Cells{"0", "0", "0"}, {"1", "0", "1"}, {"1", "1", "0"}, {"0", "1", "1"}}) {
    counts.add(row);
  }
  return counts;
}

TEST(JointAudit, TwoReleasesThatLeakNothingCanRevealAll) {
  ASSERT_TRUE(audit(exclusive_or(), publish("a")).holds);
  ASSERT_TRUE(audit(exclusive_or(), publish("b")).holds);
  const JointAudit joint = audit_jointly(exclusive_or(), {publish("a"), publish("b")});
  EXPECT_EQ(joint.outputs, 4);
  EXPECT_NEAR(joint.disclosure.leakage.at("mi"), 1, 1e-15);
  EXPECT_TRUE(std::isinf(joint.disclosure.leakage.at("lift")));
  EXPECT_FALSE(joint.holds.has_value());
}

TEST(JointAudit, IsTheAuditOfTheProductKernel) {
  const Counts counts = integer_counts({{5, 1, 9}, {2, 8, 0}, {3, 3, 4}});
  const IntegerMatrix first{{kHalf, kHalf}, {kQuarter, 3 * kQuarter}, {kAll, 0}};
  const IntegerMatrix second{
      {0, kQuarter, 3 * kQuarter}, {kHalf, kQuarter, kQuarter}, {kHalf, kHalf, 0}};
  IntegerMatrix product(3);
  for (std::size_t y = 0; y < 3; ++y) {
    for (const std::uint64_t a : first[y]) {
      for (const std::uint64_t b : second[y]) {
        product[y].push_back(a / kQuarter * (b / 4));
      }
    }
  }
  const Disclosure expected = audit(counts, spec_of(product)).disclosure;
  const Disclosure found = audit_jointly(counts, {spec_of(first), spec_of(second)}).disclosure;
  for (const std::string& name : measured_criteria()) {
    EXPECT_DOUBLE_EQ(found.leakage.at(name), expected.leakage.at(name)) << name;
  }
}

TEST(JointAudit, OneMechanismTwiceIsTwoDrawsHoweverRareTheirProduct) {
  const Counts counts = integer_counts({{1, 0}, {0, 1}});
  const std::vector specs(kMostJointMechanisms / 2, spec_of(noisy_copy(kAll - 1)));
  EXPECT_NEAR(audit_jointly(counts, specs).disclosure.leakage.at("ldp"), 8 * 52 * std::log(2),
              1e-9);
}

TEST(JointAudit, DecidesABoundExactly) {
  const Counts counts = integer_counts({{1, 0}, {0, 1}});
  const std::vector specs(2, spec_of(noisy_copy(3 * kQuarter)));
  const auto holds = [&](double epsilon) {
    return audit_jointly(counts, specs, {.bound = criterion_of("l1", epsilon)}).holds;
  };
  EXPECT_EQ(holds(0.8), true);  // Two equal outputs move a half to nine tenths.
  EXPECT_EQ(holds(std::nextafter(0.8, 0)), false);
}

TEST(JointAudit, MeasuresWhatTheOutputsAddToAnyKeptColumn) {
  MechanismSpec keeping = publish("a");
  keeping.keep = {"b"};
  keeping.reads = {"b", "a"};
  keeping.kernel = {{{"0", "0"}, {0}, {kAll}},
                    {{"0", "1"}, {0}, {kAll}},
                    {{"1", "0"}, {0}, {kAll}},
                    {{"1", "1"}, {0}, {kAll}}};
  const JointAudit joint = audit_jointly(exclusive_or(), {keeping, publish("a")});
  EXPECT_EQ(joint.keep, Columns{"b"});
  EXPECT_NEAR(joint.disclosure.leakage.at("mi"), 1, 1e-15);
  EXPECT_NEAR(joint.whole_row.value().leakage.at("mi"), 1, 1e-15);

  // Kept by one and a secret of another, b is given away, not known beforehand.
  MechanismSpec hiding = keeping;
  hiding.keep = {};
  hiding.secret = {"b"};
  const JointAudit exposed = audit_jointly(exclusive_or(), {keeping, hiding});
  EXPECT_EQ(exposed.secret, (Columns{"s", "b"}));
  EXPECT_TRUE(exposed.keep.empty());
  EXPECT_NEAR(exposed.disclosure.leakage.at("mi"), 1, 1e-15);
}

TEST(JointAudit, RefusesAProductThatIsTooLarge) {
  const Counts counts = integer_counts({{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}});
  const MechanismSpec spec = spec_of(randomised_response(10, 0.5));
  EXPECT_TRUE(fails_with([&] { audit_jointly(counts, std::vector(7, spec)); },
                         {"too large", "1e+08 ways", "10000000"}));
  EXPECT_TRUE(fails_with([&] { audit_jointly(counts, std::vector(17, spec)); }, {"1 to 16"}));
  EXPECT_TRUE(fails_with([&] { audit_jointly(counts, {}); }, {"1 to 16"}));
}

TEST(Coverage, SetsApartTheRowsThatAnyMechanismHasNotSeen) {
  const Counts counts = integer_counts({{1, 2, 4}, {8, 16, 32}});
  const std::vector specs{spec_of(randomised_response(3, 0.5)), spec_of(noisy_copy(kHalf))};
  const Coverage covered = coverage(counts, specs);
  EXPECT_EQ(covered.seen, integer_counts({{1, 2}, {8, 16}}));
  EXPECT_EQ(covered.unseen.total(), Weight(36));
  EXPECT_EQ(covered.first_unseen, "mechanism 2 has never seen 'y2' in 'y'");
  EXPECT_TRUE(fails_with([&] { audit_jointly(counts, specs); }, {"mechanism 2", "'y2'"}));
}

}  // namespace
}  // namespace leakbound
