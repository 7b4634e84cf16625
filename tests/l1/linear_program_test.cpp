#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "design/papers/figures.h"
#include "l1/sources.h"
#include "leakbound/bounds.h"
#include "leakbound/l1_tradeoff.h"
#include "methods/core/construction.h"
#include "methods/l1/basis_program.h"
#include "model/dense.h"
#include "support/errors.h"

namespace leakbound {
namespace {

constexpr double kLn2 = std::numbers::ln2;

struct Distances {
  double strong = 0;
  double weighted = 0;
};

Distances distances_of(const Matrix& joint, const Matrix& kernel) {
  const Matrix p = dense::normalised_joint(joint);
  const std::vector<double> prior = dense::row_sums(p);
  for (const double total : dense::column_sums(kernel)) {
    EXPECT_NEAR(total, 1, 1e-12);
  }
  Distances largest;
  for (const auto& output : kernel) {
    const std::vector<double> with_secret = dense::product(p, output);
    const double mass = dense::row_sums({with_secret})[0];
    double distance = 0;
    for (std::size_t s = 0; s < prior.size(); ++s) {
      distance += std::abs(with_secret[s] - mass * prior[s]);
    }
    largest = {std::max(largest.strong, distance / mass), std::max(largest.weighted, distance)};
  }
  return largest;
}

std::map<std::string, PaperBound> rows_of(const Matrix& joint, const Problem& problem) {
  std::map<std::string, PaperBound> rows;
  for (const PaperBound& row :
       paper_bounds(counts_of(joint), problem, {.effort = 0.05, .threads = 1})) {
    rows[row.name] = row;
  }
  return rows;
}

TEST(LinearProgram, ReproducesThePapersExamples) {
  const L1Geometry first = l1_geometry(first_example());
  EXPECT_NEAR(first.epsilon2, 0.0341, 5e-5);
  EXPECT_NEAR(l1_margins(first, 0).first.epsilon_limit, 0.0171, 5e-5);
  EXPECT_NEAR(l1_margins(first, 0).second.epsilon_limit, 0.0121, 5e-5);
  const L1Geometry second = l1_geometry(second_example());
  EXPECT_NEAR(second.epsilon2, 0.1994, 5e-5);
  EXPECT_NEAR(l1_margins(second, 0).second.epsilon_limit, 0.0705, 5e-5);
  EXPECT_FALSE(first.degenerate || second.degenerate);

  const L1Mechanism found = l1_linear_program(second_example(), 0.05);
  EXPECT_NEAR(found.approximation_bits * kLn2, 0.46999, 5e-6);
  EXPECT_NEAR(found.information_bits * kLn2, 0.47095, 5e-6);
  EXPECT_NEAR(weighted_l1_linear_program(second_example(), 0.05).approximation_bits * kLn2, 0.49939,
              5e-6);
}

TEST(LinearProgram, LiesWithinItsMarginsOfTheOptimum) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t secrets = 2 + trial % 3;
    const Matrix joint = random_joint(secrets, secrets + 1 + random() % 3, random);
    const L1Geometry geometry = l1_geometry(joint);
    const double epsilon = geometry.epsilon2 * std::array{0.0, 0.2, 0.45, 0.99, 30.0}[trial % 5];
    SCOPED_TRACE(trial);
    const L1Mechanism found = l1_linear_program(joint, epsilon);
    EXPECT_LE(distances_of(joint, found.kernel).strong, epsilon + 1e-12);
    EXPECT_NEAR(kept_bits(joint, problem_of("l1", epsilon, "linear-program")),
                found.information_bits, 1e-8);
    const double best = kept_bits(joint, problem_of("l1", epsilon));
    EXPECT_LE(found.information_bits, best + 1e-6);
    EXPECT_LE(best, l1_upper_bound_bits(joint, epsilon));
    const L1Margins margins = l1_margins(geometry, epsilon);
    for (const L1Margin& margin : {margins.first, margins.second, margins.sharp}) {
      EXPECT_TRUE(epsilon >= margin.epsilon_limit ||
                  best <= found.approximation_bits + margin.bits + 1e-8);
    }
  }
}

TEST(LinearProgram, LosesNothingByLeavingBasesOut) {
  std::mt19937_64 random(5);
  for (int trial = 0; trial < 12; ++trial) {
    const Matrix joint = random_joint(2 + trial % 3, std::array{28, 16, 14}[trial % 3], random);
    const double epsilon = std::array{0.0, 0.003, 0.05, 0.6}[trial % 4];
    const Source source = dense::source_of(dense::normalised_joint(joint));
    const L1Geometry geometry = l1_geometry(joint);
    std::vector<l1::Slot> slots;
    slots.reserve(geometry.bases.size());
    for (const L1Basis& basis : geometry.bases) {
      slots.push_back({&basis, slots.size()});
    }
    Control control;
    Budget budget(control, 1e12);
    const auto whole =
        l1::fill(source, slots, std::vector(slots.size(), l1::Allowance{.per_mass = epsilon}),
                 l1::Precision::kFull, budget);
    EXPECT_NEAR(l1_linear_program(joint, epsilon).approximation_bits * kLn2,
                target_entropy(source) - whole.value_or(l1::Filling{}).cost, 1e-8)
        << slots.size() << " bases, trial " << trial;
  }
}

// The paper's own program: one slot for each output, in every multiset of bases.
double least_cost(const Source& source, const L1Geometry& geometry, double epsilon,
                  std::vector<l1::Slot>& slots) {
  if (slots.size() == source.inputs()) {
    Control control;
    Budget budget(control, 1e12);
    const auto filling =
        l1::fill(source, slots, std::vector(slots.size(), l1::Allowance{.fixed = epsilon}),
                 l1::Precision::kCostOnly, budget);
    return filling ? filling->cost : HUGE_VAL;
  }
  double least = HUGE_VAL;
  for (const L1Basis& basis : geometry.bases) {
    if (slots.empty() || &basis >= slots.back().basis) {
      slots.push_back({&basis, slots.size()});
      least = std::min(least, least_cost(source, geometry, epsilon, slots));
      slots.pop_back();
    }
  }
  return least;
}

TEST(WeightedLinearProgram, FindsTheBestMultisetAndNeverBeatsTheSearch) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 12; ++trial) {
    const Matrix joint = random_joint(2 + trial % 2, 4 + trial / 2 % 2, random);
    const double epsilon = std::array{0.0005, 0.005, 0.03}[trial % 3];
    SCOPED_TRACE(trial);
    const L1Mechanism found = weighted_l1_linear_program(joint, epsilon);
    EXPECT_LE(found.kernel.size(), joint[0].size());
    EXPECT_LE(distances_of(joint, found.kernel).weighted, epsilon);

    const Source source = dense::source_of(dense::normalised_joint(joint));
    std::vector<l1::Slot> slots;
    EXPECT_NEAR(found.approximation_bits * kLn2,
                target_entropy(source) - least_cost(source, l1_geometry(joint), epsilon, slots),
                1e-6);
    const double method = kept_bits(joint, problem_of("weighted-l1", epsilon, "linear-program"));
    EXPECT_GE(method, found.approximation_bits - 1e-8);
    const double best = kept_bits(joint, problem_of("weighted-l1", epsilon), 0.02);
    EXPECT_LE(method, best + 1e-6);
    EXPECT_LE(best, weighted_l1_upper_bound_bits(joint, epsilon));
  }
}

TEST(WeightedLinearProgram, UsesTheCapThatItIsGiven) {
  const L1Mechanism roomy = weighted_l1_linear_program(second_example(), 0.001, 30);
  EXPECT_GT(roomy.kernel.size(), 4U);
  EXPECT_LE(roomy.kernel.size(), 30U);
  EXPECT_LE(distances_of(second_example(), roomy.kernel).weighted, 0.001);
  EXPECT_GT(roomy.approximation_bits,
            weighted_l1_linear_program(second_example(), 0.001).approximation_bits);
  EXPECT_TRUE(fails_with<Unmet>([] { weighted_l1_linear_program(second_example(), 0.001, 2); },
                                {"a solution"}));
}

TEST(Conversions, EachBoundImpliesTheNext) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 10; ++trial) {
    const Matrix joint = random_joint(2, 4, random);
    const double bits = 0.002 * (1 + trial);
    const auto leakage = [&](const char* criterion, double epsilon) {
      return design(counts_of(joint), problem_of(criterion, epsilon), {.effort = 0.02})
          .mechanism.certificate()
          .disclosure.leakage;
    };
    const double strong = l1_sufficient_for_mi(joint, bits);
    EXPECT_NEAR(mi_bits_implied_by_l1(joint, strong), bits, 1e-15);
    EXPECT_LE(leakage("l1", strong).at("mi"), bits);
    EXPECT_LE(leakage("mi", bits).at("weighted-l1"), weighted_l1_implied_by_mi(bits));
  }
  EXPECT_DOUBLE_EQ(weighted_l1_implied_by_mi(0.02 / kLn2), 0.2);
  EXPECT_DOUBLE_EQ(mi_bits_implied_by_l1({{1, 0}, {0, 1}}, 0.2) * kLn2, 0.08);
  EXPECT_DOUBLE_EQ(mean_l1_implied_by_weighted_l1(0.001, 1600), 1.6);
}

TEST(LinearProgram, NamesTheAssumptionThatFails) {
  const auto fails = [](const Matrix& joint, std::string_view part) {
    return fails_with<Unmet>([&] { l1_linear_program(joint, 0.01); }, {part});
  };
  EXPECT_TRUE(fails({{2, 1}, {1, 2}}, "more useful values than secret values"));
  EXPECT_TRUE(fails({{1, 2, 3}, {2, 4, 6}}, "full rank"));
  EXPECT_TRUE(fails({{7, 3, 0}, {0, 3, 7}}, "not degenerate"));
  EXPECT_TRUE(fails_with([] { l1_linear_program({{1, 0, 3}, {2, 0, 1}}, 0.01); }, {"column 2"}));
  EXPECT_TRUE(fails_with([] { l1_linear_program({{1, -1, 3}, {2, 1, 1}}, 0.01); }, {"-1"}));
  std::mt19937_64 random(4);
  EXPECT_TRUE(fails(random_joint(12, 60, random), "candidate bases"));
  EXPECT_TRUE(fails(random_joint(2, 260, random), "at most 10000 bases"));
  EXPECT_TRUE(fails_with<Unmet>(
      [&] { weighted_l1_linear_program(random_joint(2, 14, random), 0.01); }, {"multisets"}));
  EXPECT_TRUE(fails_with([] { l1_linear_program(first_example(), -1); }, {"epsilon is -1"}));
  EXPECT_TRUE(fails_with([] { l1_upper_bound_bits(first_example(), NAN); }, {"epsilon"}));
}

TEST(LinearProgram, KeepsNothingWhenStoppedAtOnce) {
  const Design stopped =
      design(counts_of(first_example()), problem_of("l1", 0.01, "linear-program"),
             {.should_stop = [] { return true; }});
  EXPECT_TRUE(stopped.cut_short);
  EXPECT_EQ(stopped.mechanism.certificate().outputs, 1U);
}

TEST(L1Rows, ApplyOnlyWhereTheirResultsHold) {
  auto rows = rows_of(second_example(), problem_of("l1", 0.08));
  EXPECT_TRUE(rows.at("l1-lp-upper-1").about_optimum);
  EXPECT_EQ(rows.at("l1-lp-upper-2").reason, "needs an epsilon below 0.0705");
  EXPECT_EQ(rows.at("weighted-l1-upper").reason, "needs criterion weighted-l1");

  rows = rows_of(second_example(), problem_of("l1", 0.01, "optimal", Access::kObserved));
  EXPECT_FALSE(rows.at("l1-lp-upper-sharp").about_optimum);
  EXPECT_TRUE(rows.at("l1-lp-lower").about_optimum && rows.at("l1-upper").about_optimum);

  rows = rows_of(permutations(), problem_of("l1", 0.01));
  EXPECT_EQ(rows.at("l1-non-degenerate").value, 0);
  EXPECT_EQ(rows.at("l1-lp-upper-2").reason, "needs a source that is not degenerate");

  const Matrix determined{{3, 2, 0, 0}, {0, 0, 4, 1}};
  const Problem observed = problem_of("l1", 0.05, "optimal", Access::kObserved);
  rows = rows_of(determined, observed);
  for (const char* name : {"l1-upper-determined-secret", "l1-lp-upper-sharp"}) {
    EXPECT_TRUE(rows.at(name).about_optimum);
    EXPECT_GE(rows.at(name).value.value_or(0), kept_bits(determined, observed));
  }
}

TEST(L1Figures, KeepTheirCurvesInOrder) {
  const std::vector<Figure> figures = l1_figures();
  ASSERT_EQ(figures.size(), 4U);
  for (const Figure& figure : figures) {
    const bool is_weighted = figure.columns[3] == "upper_bound_bits";
    // The approximation, the lower bound and the best mechanism, and then what lies above those.
    const std::size_t best = is_weighted ? 4 : 3;
    for (const auto& row : figure.rows) {
      ASSERT_EQ(row.size(), figure.columns.size());
      EXPECT_GE(*row[2] + 1e-6, *row[1]);
      for (std::size_t i = 3; i < row.size(); ++i) {
        EXPECT_GE(row[i].value_or(HUGE_VAL) + 1e-6, *row[i == best ? 2 : best]);
      }
    }
  }
  // The second margin ends before the first does.
  const auto& rows = figures[3].rows;
  EXPECT_TRUE(rows[14][5] && !rows[15][5] && rows[19][4] && !rows[20][4]);
}

}  // namespace
}  // namespace leakbound
