#include "leakbound/release_audit.h"

#include <gtest/gtest.h>

#include <cmath>

#include "audit/simulation.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

ReleaseCheck check_of(std::optional<Criterion> bound = std::nullopt, double confidence = 0.95) {
  return {.secret = {"s"}, .columns = {"u"}, .bound = std::move(bound), .confidence = confidence};
}

Counts released_counts(const IntegerMatrix& groups) {
  std::mt19937_64 unused;
  return draw_release(groups, randomised_response(groups[0].size(), 1), unused);
}

/// How many of `rounds` releases have a lower limit above the true leakage, under any criterion.
int false_alarms(const IntegerMatrix& table, const IntegerMatrix& kernel, double confidence,
                 int rounds) {
  const auto truth = audit(integer_counts(table), spec_of(kernel)).disclosure.leakage;
  std::mt19937_64 random(3);
  int alarms = 0;
  for (int round = 0; round < rounds; ++round) {
    const ReleaseAudit found =
        audit_release(draw_release(table, kernel, random), check_of({}, confidence));
    bool alarm = false;
    for (const auto& [name, limit] : found.lower_limits) {
      EXPECT_LE(limit, found.realised.leakage.at(name) + 1e-12);
      alarm = alarm || limit > truth.at(name);
    }
    alarms += alarm ? 1 : 0;
  }
  return alarms;
}

TEST(ReleaseAudit, HonestReleasesPassAtTheStatedRate) {
  // Nearly all the noise is in the rare secret value, which is where the limits are tightest.
  const IntegerMatrix lopsided{{300, 100}, {20'000, 20'000}};
  EXPECT_LE(false_alarms(lopsided, noisy_copy(3 * kQuarter), 0.95, 200), 10);
  EXPECT_LE(false_alarms({{90, 10}, {10, 90}}, noisy_copy(3 * kQuarter), 0.5, 200), 100);
  const IntegerMatrix varied{{400, 30, 5, 0, 90}, {100, 200, 2, 1, 300}, {3, 9, 0, 0, 4}};
  EXPECT_LE(false_alarms(varied, randomised_response(5, 0.6), 0.95, 100), 5);
}

TEST(ReleaseAudit, ManyRareOutputsRaiseNoAlarm) {
  EXPECT_LE(false_alarms({{3}, {300}}, kernel_of({std::vector(512, 1.0 / 512)}), 0.95, 20), 1);
}

TEST(ReleaseAudit, TellsNoiseFromALeakUnderEveryCriterion) {
  const IntegerMatrix table{{3000, 500, 1500}, {1000, 2500, 1500}};
  const IntegerMatrix honest = randomised_response(3, 0.25);
  const IntegerMatrix leaky = randomised_response(3, 0.5);
  const auto truth = audit(integer_counts(table), spec_of(honest)).disclosure.leakage;
  std::mt19937_64 random(4);
  for (const std::string& name : measured_criteria()) {
    const ReleaseCheck check = check_of(criterion_of(name, truth.at(name)));
    std::map<std::optional<Finding>, int> findings;
    for (int round = 0; round < 20; ++round) {
      ++findings[audit_release(draw_release(table, honest, random), check).finding];
      EXPECT_EQ(audit_release(draw_release(table, leaky, random), check).finding, Finding::kExcess);
    }
    EXPECT_GE(findings[Finding::kWithinNoise], 4) << name;
    EXPECT_LE(findings[Finding::kExcess], 1) << name;
  }
}

TEST(ReleaseAudit, AnEmptyCellIsInfiniteAsPublishedButNotInTruth) {
  const Counts counts = released_counts({{500, 3}, {500, 0}});
  ReleaseCheck check = check_of(criterion_of("lift", 0.1));
  const ReleaseAudit found = audit_release(counts, check);
  EXPECT_EQ(found.groups, 2);
  EXPECT_EQ(found.empty_cells, 1);
  EXPECT_EQ(found.rows_in_small_groups, 3);
  EXPECT_TRUE(std::isinf(found.realised.leakage.at("lift")));
  EXPECT_EQ(found.finding, Finding::kWithinNoise);
  check.strict = true;
  EXPECT_EQ(audit_release(counts, check).finding, Finding::kExcess);
  check.strict = false;
  EXPECT_EQ(audit_release(released_counts({{500, 60}, {500, 0}}), check).finding, Finding::kExcess);
}

TEST(ReleaseAudit, HoldsEachSideOfALiftToItsOwnBound) {
  // The rare value's chance falls by a factor of 4.6, and rises by only 1.6.
  const Counts counts = released_counts({{1000, 9000}, {50'000, 50'000}});
  const auto finding = [&](double lower, double upper) {
    return audit_release(counts, check_of(Criterion{"lift", 2, lower, upper})).finding;
  };
  EXPECT_EQ(finding(2, 0.6), Finding::kWithinBound);
  EXPECT_EQ(finding(0.6, 2), Finding::kExcess);
  EXPECT_EQ(finding(2, 0.4), Finding::kExcess);
}

TEST(ReleaseAudit, RefusesFractionsOfRowsAndABadConfidence) {
  Counts counts = released_counts({{1, 2}, {3, 4}});
  EXPECT_TRUE(fails_with([&] { audit_release(counts, check_of({}, 95)); }, {"confidence is 95"}));
  counts.add({"s0", "u0"}, Weight::parse("0.5"));
  EXPECT_TRUE(fails_with([&] { audit_release(counts, check_of()); }, {"whole numbers"}));
}

class AlignedTest : public testing::Test {
 protected:
  ReleaseAudit run(const std::string& table, const std::string& released) {
    return audit_released_file({dir_.write("t.csv", table)}, {dir_.write("r.csv", released)},
                               {.secret = {"s"}});
  }

  /// Long enough for many chunks, which end at other rows in each file.
  static std::string rows(const std::string& header, const std::string& padding, int count) {
    std::string text = header + '\n';
    for (int row = 0; row < count; ++row) {
      text += std::to_string(row % 7) + padding + '\n';
    }
    return text;
  }

  TempDir dir_;
};

TEST_F(AlignedTest, PairsRowsAcrossChunks) {
  const ReleaseAudit found = run(rows("s,x", ",a short cell", 70'000),
                                 rows("u,v", ",\"a longer cell,\nin quotes\"", 70'000));
  EXPECT_EQ(found.rows, 70'000);
  EXPECT_EQ(found.empty_cells, 42);
  EXPECT_NEAR(found.realised.leakage.at("mi"), std::log2(7), 1e-12);
}

TEST_F(AlignedTest, RefusesEitherFileWhenItIsShortOrBroken) {
  const std::string padding = ',' + std::string(60, 'x');
  const std::string large = rows("s,x", padding, 40'000);
  const std::string small = rows("s,x", padding, 10);
  EXPECT_TRUE(fails_with([&] { run(large, small); }, {"r.csv' has 10 rows", "has 40000"}));
  EXPECT_TRUE(fails_with([&] { run(small, large); }, {"r.csv' has 40000 rows", "has 10"}));
  const std::string broken = rows("s,x", padding, 20'000) + "1,2,3\n" + large;
  EXPECT_TRUE(fails_with([&] { run(large, broken); }, {"r.csv", "line 20002"}));
  EXPECT_TRUE(fails_with([&] { run(broken, large); }, {"t.csv", "line 20002"}));
}

}  // namespace
}  // namespace leakbound
