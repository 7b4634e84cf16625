#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "leakbound/bounds.h"
#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "representation/sources.h"
#include "support/errors.h"

namespace leakbound {
namespace {

Matrix three_by_three() { return {{20, 10, 10}, {3, 18, 9}, {6, 6, 18}}; }

bool mentions(const std::vector<std::string>& sentences, std::string_view part) {
  return std::ranges::any_of(sentences, [&](const std::string& sentence) {
    return sentence.find(part) != std::string::npos;
  });
}

TEST(Method, ThePlainOnesMeetAnyCriterion) {
  for (const std::string criterion :
       {"lift", "max-lift", "chi2", "l1", "weighted-l1", "ldp", "mi"}) {
    for (const double epsilon : {0.0, 2e-9, 0.3}) {
      const Design built =
          design(counts_of(three_by_three()), method_problem("frl", criterion, epsilon));
      EXPECT_NEAR(kept_bits(built), 0.9135866121, 1e-9) << criterion;
      EXPECT_LT(leakage_of(built, "lift"), 1e-12);
      EXPECT_FALSE(mentions(built.warnings, "PUBLISHES"));
    }
  }
}

TEST(Method, TheExtendedOnesSayWhatTheyPublish) {
  const Design built =
      design(counts_of(symmetric_channel(0.1)), method_problem("efrl", "mi", 0.25));
  EXPECT_TRUE(mentions(built.warnings, "PUBLISHES THE SECRET OUTRIGHT for 25% of the rows"));
  const Design prioritised = design(paired_counts(parity_source(), 2), priority_problem("efrl", 2));
  EXPECT_TRUE(
      mentions(prioritised.warnings, "for every row: the group of such a row gives its 'S2'"));
}

TEST(Method, ABoundThatTheDataMeetsLeavesItAlone) {
  const Matrix joint = three_by_three();
  for (const std::string criterion : {"mi", "weighted-l1"}) {
    const Design built = design(counts_of(joint), method_problem("esfrl", criterion, 1));
    EXPECT_NEAR(kept_bits(built), entropies_of(joint).useful_bits, 1e-12);
    EXPECT_EQ(built.mechanism.spec().outputs.size(), 3);
    EXPECT_FALSE(mentions(built.warnings, "PUBLISHES"));
  }
}

TEST(Method, DegenerateSourcesGiveValidMechanisms) {
  for (const Matrix& joint :
       std::vector<Matrix>{{{1}}, {{1, 2}}, {{1}, {2}}, {{1, 2}, {2, 4}}, {{1, 0}, {0, 1}}}) {
    for (const std::string method : {"frl", "sfrl", "efrl", "esfrl"}) {
      EXPECT_NEAR(kept_bits(design(counts_of(joint), method_problem(method, "mi", 0))),
                  entropies_of(joint).useful_given_secret_bits, 1e-12);
    }
  }
}

// Integer weights cannot keep an output rarer than about 1e-6 independent to 1e-9, so it is merged,
// which costs up to 2e-5 bits.
TEST(Method, CountsFarApartCostNextToNothing) {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 20; ++trial) {
    Matrix joint(3, std::vector<double>(5));
    for (auto& row : joint) {
      std::generate(row.begin(), row.end(),
                    [&] { return std::ldexp(1.0, static_cast<int>(random() % 60)); });
    }
    for (const std::string method : {"frl", "sfrl"}) {
      const Representation exact =
          method == "frl" ? interval_representation(joint) : strong_representation(joint);
      EXPECT_NEAR(kept_bits(design(counts_of(joint), method_problem(method, "lift", 0))),
                  measure_representation(joint, exact).information_bits, 1e-4);
    }
  }
}

TEST(Method, TheMechanismRepeatsOnAnyNumberOfThreads) {
  std::mt19937_64 random(2);
  const Counts counts = counts_of(random_source(5, 8, random));
  const Problem problem = method_problem("esfrl", "mi", 0.02);
  EXPECT_TRUE(design(counts, problem, {.threads = 1}).mechanism.spec() ==
              design(counts, problem, {.threads = 3}).mechanism.spec());
}

TEST(Method, StoppedAtOnceItIsStillARepresentation) {
  std::mt19937_64 random(3);
  const Matrix joint = random_source(6, 9, random);
  const Design built = design(counts_of(joint), method_problem("sfrl", "lift", 0),
                              {.should_stop = [] { return true; }});
  EXPECT_GE(kept_bits(built),
            measure_representation(joint, peeled_representation(joint)).information_bits - 1e-9);
  EXPECT_EQ(undetermined_bits(built.mechanism), 0);
}

TEST(Method, AtZeroLeakageTheStrongOneIsProvenOptimal) {
  const Counts counts = counts_of(three_by_three());
  EXPECT_EQ(design(counts, method_problem("sfrl", "lift", 0)).status, Status::kOptimal);
  EXPECT_EQ(design(counts, method_problem("sfrl", "lift", 0.1)).status, Status::kFeasible);
  EXPECT_EQ(design(counts, method_problem("frl", "lift", 0)).status, Status::kFeasible);
}

TEST(Method, SolvedInBlocksTheStrongOneKeepsBothItsGainAndItsFewOutputs) {
  std::mt19937_64 random(4);
  Matrix joint(4, std::vector<double>(650));
  for (auto& row : joint) {
    std::generate(row.begin(), row.end(), [&] { return static_cast<double>(1 + random() % 9999); });
  }
  const RepresentationMeasures strong =
      measure_representation(joint, strong_representation(joint, {.effort = 0.002}));
  EXPECT_LE(strong.outputs, representation_bounds(joint).sfrl_outputs);
  EXPECT_GT(strong.information_bits,
            measure_representation(joint, peeled_representation(joint)).information_bits + 0.01);
}

TEST(Method, RefusalsNameTheAssumption) {
  const auto refuses = [](const Problem& problem, std::string_view assumption) {
    return fails_with([&] { design(counts_of(three_by_three()), problem); },
                      {assumption, "optimal"});
  };
  EXPECT_TRUE(refuses(method_problem("efrl", "l1", 0.1), "mi or weighted-l1"));
  Problem problem = method_problem("esfrl", "weighted-l1", 0.1);
  problem.criterion.max_outputs = 5;
  EXPECT_TRUE(refuses(problem, "above the cap of 5"));
  problem.as_values = true;
  EXPECT_TRUE(refuses(problem, "groups as its outputs"));
  problem.target = {"Y"};
  EXPECT_TRUE(refuses(problem, "not a target"));
  problem.access = Access::kHidden;
  EXPECT_TRUE(refuses(problem, "--access observed"));
}

std::map<std::string, PaperBound> rows_of(const Counts& counts, const Problem& problem) {
  std::map<std::string, PaperBound> rows;
  for (const PaperBound& row : paper_bounds(counts, problem)) {
    EXPECT_TRUE(rows.emplace(row.name, row).second) << row.name;
    EXPECT_NE(row.value.has_value(), !row.reason.empty()) << row.name;
  }
  return rows;
}

TEST(Rows, GiveTheLibrarysValuesAndNoNegativeOnes) {
  const Matrix joint = three_by_three();
  const auto rows = rows_of(counts_of(joint), method_problem("optimal", "mi", 0.05));
  const TradeoffBounds bounds = tradeoff_bounds(joint, 0.05);
  EXPECT_NEAR(rows.at("mi-l1").value.value(), bounds.l1_bits, 1e-12);
  EXPECT_EQ(rows.at("mi-l2").value, 0);
  EXPECT_NEAR(rows.at("mi-l3").value.value(), bounds.l3_bits, 1e-9);
  EXPECT_NEAR(rows.at("mi-upper").value.value(), bounds.upper_bits, 1e-12);
  EXPECT_NEAR(rows.at("h0").value.value(), observed_optimum(joint).lower_bits, 1e-9);
  EXPECT_EQ(rows.at("efrl-outputs").value, 28);
  EXPECT_FALSE(rows.at("h0-u2").about_optimum);
  EXPECT_EQ(rows.at("priority-l1").reason, "needs a priority");
  EXPECT_EQ(rows.at("weighted-efrl-lower").reason, "needs criterion weighted-l1");
}

TEST(Rows, WeightedLowerBoundsNeedTheirCap) {
  Problem problem = method_problem("optimal", "weighted-l1", 0.1);
  const Counts counts = counts_of(three_by_three());
  EXPECT_FALSE(rows_of(counts, problem).at("weighted-efrl-lower").about_optimum);
  problem.criterion.max_outputs = 28;
  EXPECT_TRUE(rows_of(counts, problem).at("weighted-efrl-lower").about_optimum);
  EXPECT_FALSE(rows_of(counts, problem).at("weighted-esfrl-lower").about_optimum);
}

TEST(Rows, APriorityReplacesTheoremTwoByTheoremEight) {
  const auto rows = rows_of(paired_counts(parity_source(), 2), priority_problem("optimal", 1.5));
  EXPECT_FALSE(rows.at("mi-l1").about_optimum);
  EXPECT_TRUE(rows.at("priority-l1").about_optimum);
  EXPECT_NEAR(rows.at("priority-l1").value.value(), 1, 1e-12);
}

}  // namespace
}  // namespace leakbound
