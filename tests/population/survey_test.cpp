#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "certify/population.h"
#include "leakbound/table.h"
#include "population/tables.h"
#include "solver/core/program.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

Problem surveyed(const Criterion& criterion) {
  Problem problem = problem_at(criterion);
  problem.survey_weight = "w";
  return problem;
}

Counts with_weights(const Cells& weights) {
  Counts counts({"w"});
  for (const std::string& weight : weights) {
    counts.add({weight}, Weight(3));
  }
  return counts;
}

TEST(SurveyWeighted, MultipliesExactly) {
  const auto total = [](const Cells& weights) {
    return survey_weighted(with_weights(weights), "w").total().to_string();
  };
  EXPECT_EQ(total({"0.1", "1e-30", "0", "20"}), "60.300000000000000000000000000003");
  EXPECT_EQ(total({"0.1", "1.250", "20"}), "64.05");
}

TEST(SurveyWeighted, LeavesDecimalCommasToTheReader) {
  const TempDir folder;
  Table table{.path = folder.write("t.csv", "s;w\na;0,1\na;1,250\nb;1.000\n")};
  const auto total = [&] { return survey_weighted(count(table, {"w"}), "w").total().to_string(); };
  EXPECT_TRUE(fails_with(total, {"'0,1'", "the table's survey weight"}));
  table.survey_weight = "w";
  EXPECT_EQ(total(), "1001.35");
}

TEST(SurveyWeighted, RefusesWhatIsNoWeight) {
  const auto refuses = [](const Cells& weights, std::string_view reason) {
    return fails_with([&] { survey_weighted(with_weights(weights), "w"); }, {"'w'", reason});
  };
  EXPECT_TRUE(refuses({"1", "NA"}, "'NA' is not a number"));
  EXPECT_TRUE(refuses({"1", ""}, "empty"));
  EXPECT_TRUE(refuses({"-1"}, "negative"));
  EXPECT_TRUE(refuses({"0"}, "all zero"));
  EXPECT_TRUE(refuses({"1,250", "980"}, "decimals or thousands"));
  EXPECT_TRUE(refuses({"1,5", "2.5"}, "decimals or thousands"));
}

/// P(s, y), for two secret values and three useful ones.
using Joint = std::array<std::array<double, 3>, 2>;

Joint joint_of(const Counts& counts) {
  Joint joint{};
  for (const auto& [cells, weight] : counts) {
    joint[cells[0][1] - '0'][cells[1][1] - '0'] += weight.to_double() / counts.total().to_double();
  }
  return joint;
}

bool allows(const Joint& joint, const std::vector<double>& column, double epsilon) {
  std::array<double, 2> prior{};
  std::array<double, 2> mass{};
  for (std::size_t s = 0; s < 2; ++s) {
    for (std::size_t y = 0; y < 3; ++y) {
      prior[s] += joint[s][y];
      mass[s] += joint[s][y] * column[y];
    }
  }
  return std::abs(std::log(mass[0] / prior[0] / (mass[0] + mass[1]))) <= epsilon &&
         std::abs(std::log(mass[1] / prior[1] / (mass[0] + mass[1]))) <= epsilon;
}

/// The bits kept by the best kernel whose columns lie on a fine grid.
double grid_optimum(const Counts& counts, double epsilon) {
  constexpr int kSteps = 240;
  const Joint rows = joint_of(counts);
  const Joint weighted = joint_of(survey_weighted(counts, "w"));
  const auto masses = [&](const std::vector<double>& k) {
    return to_sparse({k[0] * (rows[0][0] + rows[1][0]), k[1] * (rows[0][1] + rows[1][1]),
                      k[2] * (rows[0][2] + rows[1][2])});
  };
  GrowingProgram program;
  for (int y = 0; y < 3; ++y) {
    program.add_row(1);
  }
  for (int a = 0; a <= kSteps; ++a) {
    for (int b = 0; a + b <= kSteps; ++b) {
      const std::vector<double> k{1.0 * a / kSteps, 1.0 * b / kSteps,
                                  1.0 * (kSteps - a - b) / kSteps};
      if (allows(rows, k, epsilon) && allows(weighted, k, epsilon)) {
        program.add_column(to_sparse(k), sum(masses(k)) * entropy(masses(k)));
      }
    }
  }
  Control control;
  Budget budget(control, 1e12);
  EXPECT_EQ(program.solve(budget), GrowingProgram::Outcome::kOptimal);
  return (entropy(masses({1, 1, 1})) - program.dual(0) - program.dual(1) - program.dual(2)) /
         kNatsPerBit;
}

TEST(SurveyWeight, MatchesASearchOfAllColumnsForLift) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Counts counts = random_table(seed, 2, 3, 1);
    const double bits = bits_of(design(counts, surveyed({.epsilon = 0.1})));
    const double on_grid = grid_optimum(counts, 0.1);
    EXPECT_GE(bits, on_grid - 1e-6);
    EXPECT_LE(bits, on_grid + 0.03);
  }
}

void expect_holds_both_ways(const Counts& counts, const Design& found) {
  MechanismSpec plain = found.mechanism.spec();
  EXPECT_EQ(plain.survey_weight, "w");
  plain.survey_weight.reset();
  EXPECT_TRUE(audit(counts, plain).holds);
  EXPECT_TRUE(audit(survey_weighted(counts, "w"), plain).holds);
  EXPECT_GE(found.upper_bound_bits, bits_of(found));
}

TEST(SurveyWeight, ServesEveryCriterionAndUtility) {
  const Counts counts = random_table(20, 3, 6, 1);
  for (const Criterion& criterion :
       std::vector<Criterion>{{.name = "lift", .epsilon = 0.1},
                              {.name = "max-lift", .epsilon = 0.1},
                              {.name = "ldp", .epsilon = 0.2},
                              {.name = "l1", .epsilon = 0.1},
                              {.name = "chi2", .epsilon = 0.1},
                              {.name = "alpha-lift", .epsilon = 0.01, .alpha = 3},
                              {.name = "mi", .epsilon = 0.01},
                              {.name = "weighted-l1", .epsilon = 0.02}}) {
    for (const Utility utility : {Utility::kInformation, Utility::kAccuracy}) {
      SCOPED_TRACE(criterion.name);
      Problem problem = surveyed(criterion);
      problem.utility = utility;
      const Design found = design(counts, problem, {.effort = 0.02});
      expect_holds_both_ways(counts, found);
      EXPECT_GT(bits_of(found), 0.6);
    }
  }
}

TEST(SurveyWeight, LeaksNothingEitherWayInBlocks) {
  const Counts counts = random_table(21, 2, 130, 1);
  const Design found = design(counts, surveyed({}), {.effort = 0.1});
  expect_holds_both_ways(counts, found);
  EXPECT_GT(bits_of(found), 4);
}

TEST(SurveyWeight, CostsNothingWhenTheWeightsAreEqual) {
  Counts counts({"s", "y", "w"});
  for (const auto& [cells, weight] : random_table(22, 3, 5, 1)) {
    counts.add({cells[0], cells[1], "2.5"}, weight);
  }
  const Design found = design(counts, surveyed({.epsilon = 0.1}));
  EXPECT_EQ(found.status, Status::kOptimal);
  EXPECT_NEAR(bits_of(found), bits_of(design(counts, problem_at({.epsilon = 0.1}))), 1e-9);
}

TEST(SurveyWeight, AllowsValuesThatTheWeightsGiveToNoOne) {
  Counts counts = random_table(23, 2, 6, 1);
  for (const char* y : {"y0", "y1", "y2", "y3", "y4", "weightless"}) {
    counts.add({"nobody", y, "t0", "0"}, Weight(9));
  }
  for (const char* name : {"lift", "ldp", "l1", "chi2", "mi"}) {
    const Design found = design(counts, surveyed({.name = name, .epsilon = 0.1}), {.effort = 0.02});
    expect_holds_both_ways(counts, found);
    EXPECT_GT(bits_of(found), 0.5) << name;
  }
}

TEST(SurveyWeight, MakesNoForbiddenMove) {
  const Counts counts = random_table(24, 2, 4, 1);
  Problem problem = surveyed({.epsilon = 0.1});
  problem.utility = Utility::kAccuracy;
  problem.loss.kind = LossKind::kCosts;
  for (const char* from : {"y0", "y1", "y2", "y3"}) {
    problem.loss.costs[{{from}, {"y0"}}] = 1;
  }
  const Design found = design(counts, problem);
  expect_holds_both_ways(counts, found);
  const MechanismSpec& spec = found.mechanism.spec();
  for (const KernelRow& row : spec.kernel) {
    for (const std::uint32_t output : row.outputs) {
      EXPECT_TRUE(spec.outputs[output] == row.input || spec.outputs[output] == Cells{"y0"});
    }
  }
}

TEST(SurveyWeight, RefusesAColumnWithAnotherRole) {
  const auto refuses = [](auto change, std::string_view reason) {
    Problem problem = surveyed({.name = "mi", .epsilon = 0.2});
    change(problem);
    return fails_with([&] { validate(problem); }, {reason});
  };
  EXPECT_TRUE(refuses([](Problem& p) { p.secret = {"w"}; }, "survey weight and secret"));
  EXPECT_TRUE(refuses([](Problem& p) { p.useful = {"w"}; }, "survey weight and useful"));
  EXPECT_TRUE(refuses([](Problem& p) { p.target = {"w"}; }, "survey weight and a target"));
  EXPECT_TRUE(refuses(
      [](Problem& p) {
        p.secret = {"s", "t"};
        p.priority = {"s"};
      },
      "priority"));
}

}  // namespace
}  // namespace leakbound
