#include "leakbound/audit.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "certify/fixtures.h"
#include "support/errors.h"

namespace leakbound {
namespace {

double entropy_bits(double p) { return -p * std::log2(p) - (1 - p) * std::log2(1 - p); }

TEST(Inspect, MatchesValuesWorkedByHand) {
  // P(s0) is 1/4; it becomes 1/2 after y0, which has chance 2/5, and 1/12 after y1.
  const Inspection result = inspect(integer_counts({{4, 1}, {4, 11}}), {"s"}, {"y"}, 3);
  const auto& leakage = result.disclosure.leakage;
  EXPECT_EQ(result.useful_values, 2);
  EXPECT_NEAR(result.useful_bits, entropy_bits(0.4), 1e-15);
  EXPECT_NEAR(result.secret_bits, entropy_bits(0.25), 1e-15);
  EXPECT_NEAR(leakage.at("lift"), std::log(3), 1e-15);
  EXPECT_NEAR(leakage.at("max-lift"), std::log(2), 1e-15);
  EXPECT_NEAR(leakage.at("alpha-lift"), std::log(2 + 2.0 / 9) / 3, 1e-15);
  EXPECT_NEAR(leakage.at("chi2"), std::sqrt(1.0 / 3), 1e-15);
  EXPECT_NEAR(leakage.at("l1"), 0.5, 1e-15);
  EXPECT_NEAR(leakage.at("weighted-l1"), 0.2, 1e-15);
  EXPECT_NEAR(leakage.at("ldp"), std::log(11.0 / 3), 1e-15);
  EXPECT_NEAR(leakage.at("mi"), entropy_bits(0.25) - 0.4 - 0.6 * entropy_bits(1.0 / 12), 1e-15);

  const Belief& belief = result.disclosure.beliefs.at(0);
  EXPECT_EQ(belief.secret, Cells{"s0"});
  EXPECT_EQ(belief.prior, 0.25);
  EXPECT_EQ(belief.lowest, 1.0 / 12);
  EXPECT_EQ(belief.highest, 0.5);
}

TEST(Inspect, ReportsAZeroCellAsAChanceOfZero) {
  const Disclosure result = inspect(integer_counts({{0, 1}, {4, 1}}), {"s"}, {"y"}).disclosure;
  EXPECT_EQ(result.beliefs.at(0).lowest, 0);
  EXPECT_EQ(result.beliefs.at(1).highest, 1);
}

TEST(Inspect, RefusesWhatItCannotMeasure) {
  const Counts counts = integer_counts({{1, 2}});
  EXPECT_TRUE(fails_with([&] { inspect(counts, {"s"}, {"s"}); }, {"both secret and useful"}));
  EXPECT_TRUE(fails_with([&] { inspect(counts, {"s"}, {"z"}); }, {"'z'"}));
  EXPECT_TRUE(fails_with([&] { inspect(counts, {"s"}, {"y"}, 1); }, {"alpha is 1"}));
  EXPECT_TRUE(fails_with([&] { inspect(integer_counts({{0}}), {"s"}, {"y"}); }, {"no rows"}));
}

TEST(Audit, IsAccurateNearZero) {
  // Every lift is 1 ± d.
  const double d = std::ldexp(1.0, -51);
  const auto leakage =
      audit(integer_counts({{1, 0}, {0, 1}}), spec_of(noisy_copy(kHalf + 1))).disclosure.leakage;
  const std::map<std::string, double> expected = {{"lift", d},
                                                  {"max-lift", d},
                                                  {"alpha-lift", d * d / 2},
                                                  {"chi2", d},
                                                  {"l1", d},
                                                  {"weighted-l1", d / 2},
                                                  {"ldp", 2 * d},
                                                  {"mi", d * d / 2 / std::numbers::ln2}};
  for (const auto& [name, value] : expected) {
    EXPECT_NEAR(leakage.at(name) / value, 1, 1e-14) << name;
  }
}

TEST(Audit, MeasuresASecretValueOfTinyWeight) {
  Counts counts = integer_counts({{1, 1}});
  counts.add({"s1", "y2"}, Weight::parse("2e-300"));
  const auto leakage = inspect(counts, {"s"}, {"y"}).disclosure.leakage;
  EXPECT_NEAR(leakage.at("max-lift"), 300 * std::log(10), 1e-12);
  EXPECT_NEAR(leakage.at("alpha-lift"), 150 * std::log(10), 1e-12);
  EXPECT_NEAR(leakage.at("chi2") / 1e150, 1, 1e-14);
}

TEST(Audit, MeasuresAOneTimePadWithObservedAccess) {
  // U = S xor Y says nothing of S or of Y alone, and gives S to whoever knows Y.
  MechanismSpec spec = spec_of(noisy_copy(kAll), criterion_of("lift", 0));
  spec.reads = {"s", "y"};
  spec.kernel = {{{"s0", "y0"}, {0}, {kAll}},
                 {{"s0", "y1"}, {1}, {kAll}},
                 {{"s1", "y0"}, {1}, {kAll}},
                 {{"s1", "y1"}, {0}, {kAll}}};
  const Counts counts = integer_counts({{1, 1}, {1, 1}});
  const Audit result = audit(counts, spec);
  EXPECT_TRUE(result.holds);
  EXPECT_EQ(result.information_bits, 0);
  EXPECT_EQ(result.raw_information_bits, 1);
  EXPECT_EQ(result.extra_leakage_given_useful_bits, 1);

  spec.reads = {"y", "s"};
  for (KernelRow& row : spec.kernel) {
    std::swap(row.input[0], row.input[1]);
  }
  EXPECT_EQ(audit(counts, spec).extra_leakage_given_useful_bits, 1);
  EXPECT_FALSE(audit(integer_counts({{2, 1}, {1, 1}}), spec).holds);
}

TEST(Audit, MeasuresInformationAboutATarget) {
  // T is Y with a quarter of noise; a quarter more makes three eighths.
  Counts counts({"t", "unused", "y", "s"});
  counts.add({"t0", "a", "y0", "s0"}, Weight(2));
  counts.add({"t0", "b", "y0", "s0"}, Weight(1));
  counts.add({"t1", "a", "y0", "s0"}, Weight(1));
  counts.add({"t0", "a", "y1", "s1"}, Weight(1));
  counts.add({"t1", "a", "y1", "s1"}, Weight(3));
  MechanismSpec spec = spec_of(noisy_copy(3 * kQuarter));
  spec.target = {"t"};
  const Audit result = audit(counts, spec);
  EXPECT_NEAR(result.raw_information_bits, 1 - entropy_bits(0.25), 1e-15);
  EXPECT_NEAR(result.information_bits, 1 - entropy_bits(0.375), 1e-15);
  EXPECT_EQ(result.extra_leakage_given_useful_bits, 0);
  EXPECT_NEAR(result.disclosure.leakage.at("l1"), 0.5, 1e-15);

  spec.target = {"t", "y"};
  EXPECT_EQ(audited_columns(spec), (Columns{"s", "y", "t"}));
}

TEST(Audit, GivesTheUnchangedShareOnlyForRealValues) {
  const Counts counts = integer_counts({{1, 2}, {0, 1}});
  MechanismSpec spec = spec_of({{kHalf, kHalf}, {0, kAll}});
  EXPECT_FALSE(audit(counts, spec).unchanged);
  spec.columns = {"y"};
  spec.outputs = {{"y0"}, {"y1"}};
  EXPECT_EQ(audit(counts, spec).unchanged, 0.875);
}

TEST(Audit, IgnoresInputsThatTheTableLacksAndRefusesTheReverse) {
  const MechanismSpec spec = spec_of({{kAll, 0}, {0, kAll}});
  const Audit result = audit(integer_counts({{1}, {1}}), spec);
  EXPECT_TRUE(result.holds);
  EXPECT_EQ(result.outputs, 1);
  EXPECT_TRUE(fails_with(
      [&] {
        audit(integer_counts({{1, 1, 1}}), spec);
      },
      {"never seen 'y2' in 'y'"}));
}

/// The definitions, written out plainly on dense matrices.
std::map<std::string, double> by_definition(const IntegerMatrix& table, const IntegerMatrix& kernel,
                                            double alpha) {
  std::vector<double> prior;
  for (const auto& row : table) {
    prior.push_back(std::accumulate(row.begin(), row.end(), 0.0));
  }
  const double total = std::accumulate(prior.begin(), prior.end(), 0.0);
  std::map<std::string, double> worst;
  const auto raise = [&](const char* name, double value) {
    worst[name] = std::max(worst[name], value);
  };
  for (std::size_t u = 0; u < kernel[0].size(); ++u) {
    std::vector<double> both(table.size());
    for (std::size_t s = 0; s < table.size(); ++s) {
      for (std::size_t y = 0; y < kernel.size(); ++y) {
        both[s] += static_cast<double>(table[s][y] * kernel[y][u]) / total / kAll;
      }
    }
    const double chance = std::accumulate(both.begin(), both.end(), 0.0);
    if (chance == 0) {
      continue;
    }
    std::vector<double> lifts;
    double powers = 0;
    double squares = 0;
    double distance = 0;
    for (std::size_t s = 0; s < table.size(); ++s) {
      const double p = prior[s] / total;
      const double lift = lifts.emplace_back(both[s] / chance / p);
      raise("lift", std::abs(std::log(lift)));
      raise("max-lift", std::log(lift));
      powers += p * std::pow(lift, alpha);
      squares += p * (lift - 1) * (lift - 1);
      distance += p * std::abs(lift - 1);
      worst["mi"] += lift > 0 ? both[s] * std::log2(lift) : 0;
    }
    raise("alpha-lift", std::log(powers) / alpha);
    raise("chi2", std::sqrt(squares));
    raise("l1", distance);
    raise("weighted-l1", chance * distance);
    raise("ldp", std::log(std::ranges::max(lifts) / std::ranges::min(lifts)));
  }
  return worst;
}

/// Many zeros, but none in the first column.
IntegerMatrix random_table(std::mt19937_64& random) {
  IntegerMatrix table(2 + random() % 4, std::vector<std::uint64_t>(2 + random() % 5));
  for (auto& row : table) {
    std::ranges::generate(row, [&] { return random() % 3 == 0 ? 0 : random() % 1000; });
    ++row[0];
  }
  return table;
}

IntegerMatrix random_kernel(std::mt19937_64& random, std::size_t inputs) {
  IntegerMatrix kernel(inputs, std::vector<std::uint64_t>(2 + random() % 4));
  for (auto& row : kernel) {
    const std::uint64_t part = random() % kAll;
    row[random() % row.size()] += part;
    row[random() % row.size()] += kAll - part;
  }
  return kernel;
}

void expect_turns_at(const Counts& counts, const IntegerMatrix& kernel, Criterion criterion) {
  const double expected = criterion.epsilon;
  const auto audit_at = [&](double epsilon) {
    criterion.epsilon = epsilon;
    return audit(counts, spec_of(kernel, criterion));
  };
  const Audit strict = audit_at(std::isinf(expected) ? 1e300 : std::max(0.0, expected - 1e-11));
  const double reported = strict.disclosure.leakage.at(criterion.name);
  EXPECT_EQ(strict.holds, expected < kSmallestExactBound);
  if (std::isinf(expected)) {
    EXPECT_EQ(reported, expected);
  } else {
    EXPECT_NEAR(reported, expected, 1e-12);
    EXPECT_TRUE(audit_at(expected + 1e-11).holds);
  }
}

TEST(Audit, AgreesWithTheDefinitionsOnRandomTables) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const IntegerMatrix table = random_table(random);
    const IntegerMatrix kernel = random_kernel(random, table[0].size());
    const double alpha = 1.25 + static_cast<double>(random() % 400) / 8;
    for (const auto& [name, expected] : by_definition(table, kernel, alpha)) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", " << name);
      expect_turns_at(integer_counts(table), kernel, criterion_of(name, expected, alpha));
    }
  }
}

}  // namespace
}  // namespace leakbound
