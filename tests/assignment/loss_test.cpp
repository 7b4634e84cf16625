#include "design/accuracy/loss.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

#include "assignment/cases.h"
#include "design/core/finish.h"
#include "support/errors.h"

namespace leakbound {
namespace {

// Each value has a secret of its own.
Counts counts_with(const Cells& values) {
  Counts counts({"s", "y"});
  for (const std::string& value : values) {
    counts.add({value, value});
  }
  return counts;
}

auto costs_of(const Cells& values, const Loss& loss) {
  Problem problem = accuracy_problem("lift", 0);
  problem.loss = loss;
  return loss_costs(problem, number_counts(counts_with(values), problem));
}

auto building(const Cells& values, const Loss& loss) {
  return [=] { costs_of(values, loss); };
}

Loss listing(const Cells& from, const Cells& to, double cost) {
  return {.kind = LossKind::kCosts, .costs = {{{from, to}, cost}}};
}

TEST(Loss, DistanceReadsNumbers) {
  // In byte order.
  const auto costs = costs_of({" 7 ", "+2", "-1.5", "1e2"}, {.kind = LossKind::kDistance});
  EXPECT_EQ(costs->of({0, 1}), 5);
  EXPECT_EQ(costs->of({2, 3}), 101.5);
  EXPECT_EQ(costs->of({3, 3}), 0);
  for (const char* cell : {"", "?", "nan", "inf", "1,5", "+-1", "3 kg", "1e999"}) {
    EXPECT_TRUE(fails_with(building({"1", cell}, {.kind = LossKind::kDistance}),
                           {"needs numbers", "'y'", cell}));
  }
  EXPECT_TRUE(fails_with(building({"1", "1e200"}, {.kind = LossKind::kDistance}), {"up to"}));
}

TEST(Loss, DistanceAddsRanksAndNumbersOverColumns) {
  Counts counts({"s", "age", "size"});
  counts.add({"0", "30", "large"});
  counts.add({"1", "34", "small"});
  Problem problem = accuracy_problem("lift", 0);
  problem.useful = {"age", "size"};
  problem.loss = {.kind = LossKind::kDistance, .orders = {{"size", {"small", "medium", "large"}}}};
  EXPECT_EQ(loss_costs(problem, number_counts(counts, problem))->of({0, 1}), 4 + 2);
}

TEST(Loss, RefusesAnOrderThatDoesNotFit) {
  const auto ordered = [](const std::string& column, const Cells& order) {
    return building({"high", "low"}, {.kind = LossKind::kDistance, .orders = {{column, order}}});
  };
  EXPECT_TRUE(fails_with(ordered("y", {"low", "hihg"}), {"'high'", "missing from its order"}));
  EXPECT_TRUE(fails_with(ordered("y", {"low", "high", "low"}), {"'low' twice"}));
  EXPECT_TRUE(fails_with(ordered("s", {"low", "high"}), {"'s'", "not a useful column"}));
}

TEST(Loss, ATableForbidsWhatItLeavesOut) {
  const auto costs = costs_of({"a", "b"}, listing({"a"}, {"b"}, 2));
  EXPECT_EQ(costs->of({0, 1}), 2);
  EXPECT_EQ(costs->of({1, 0}), kForbidden);
  EXPECT_EQ(costs->of({1, 1}), 0);
}

TEST(Loss, RefusesATableThatDoesNotFit) {
  const Cells values{"Sales", "Transport"};
  for (const double cost : {-1.0, -HUGE_VAL, std::nan(""), 1e200}) {
    EXPECT_TRUE(fails_with(building(values, listing({"Sales"}, {"Transport"}, cost)),
                           {"'Sales' as 'Transport'", "must be from 0"}));
  }
  EXPECT_TRUE(fails_with(building(values, listing({"Sales", "x"}, {"Sales"}, 1)), {"2 cells"}));
  EXPECT_TRUE(fails_with(building(values, listing({"Sales"}, {"Trasnport"}, 1)),
                         {"'Trasnport'", "never holds", "did you mean 'Transport'"}));
  EXPECT_TRUE(fails_with(building(values, listing({"Sales"}, {"Sales"}, HUGE_VAL)),
                         {"every move from 'Sales'"}));
}

std::string conflict_of(const Counts& counts, const Problem& problem) {
  try {
    solve_accuracy(counts, problem);
  } catch (const ConflictingDemands& conflict) {
    return conflict.what();
  }
  return "no conflict";
}

TEST(Conflict, NamesTheDemandsThatCanBeRelaxed) {
  const Counts counts = counts_from({{3, 1}, {1, 3}});
  Problem problem = accuracy_problem("lift", 0.1);
  problem.loss = listing({value_name(0)}, {value_name(1)}, 1);
  problem.keep_distribution = true;
  const std::string conflict = conflict_of(counts, problem);
  EXPECT_TRUE(conflict.starts_with("no mechanism meets lift at epsilon 0.1")) << conflict;
  EXPECT_NE(conflict.find("allow more moves"), std::string::npos);
  EXPECT_NE(conflict.find("stop keeping the distribution"), std::string::npos);
  // The lifts as they stand are 1/2 and 3/2.
  EXPECT_NE(conflict.find("raise epsilon (1 is enough)"), std::string::npos);
}

TEST(Conflict, DoesNotSuggestWhatWouldNotHelp) {
  Problem problem = accuracy_problem("lift", 0.1);
  problem.loss.kind = LossKind::kCosts;
  problem.keep_distribution = true;
  // No move is allowed, and a lift of zero breaks every bound.
  const std::string conflict = conflict_of(counts_from({{3, 1}, {0, 3}}), problem);
  EXPECT_NE(conflict.find("allow more moves"), std::string::npos);
  EXPECT_EQ(conflict.find("stop keeping"), std::string::npos);
  EXPECT_EQ(conflict.find("raise epsilon"), std::string::npos);
}

TEST(Conflict, NamesTheCapOnOutputs) {
  const Counts counts = counts_from({{3, 1, 2}, {1, 3, 2}});
  Problem problem = accuracy_problem("weighted-l1", 1);
  problem.criterion.max_outputs = 2;
  problem.loss.kind = LossKind::kCosts;
  EXPECT_NE(conflict_of(counts, problem).find("raise max_outputs"), std::string::npos);
  problem.keep_distribution = true;
  EXPECT_TRUE(fails_with([&] { solve_accuracy(counts, problem); },
                         {"all 3 useful values", "max_outputs is 2"}));
}

TEST(Conflict, ASearchStoppedAtOnceStillPlacesASmallTable) {
  Problem problem = accuracy_problem("lift", 0);
  // No value can take all the others.
  problem.loss = {
      .kind = LossKind::kCosts,
      .costs = {{{{value_name(0)}, {value_name(1)}}, 1}, {{{value_name(2)}, {value_name(3)}}, 1}}};
  const auto found = solve_accuracy(counts_from({{1, 0, 1, 0}, {0, 1, 0, 1}}), problem,
                                    {.should_stop = [] { return true; }});
  EXPECT_NEAR(found.loss, 0.5, 1e-9);
}

TEST(Limits, RefusesTooManyValuesAndSuggestsBinning) {
  std::mt19937_64 random(1);
  Problem problem = accuracy_problem("lift", 0.1);
  problem.loss.kind = LossKind::kDistance;
  const Counts counts = counts_from(random_grid(random, 2, 20'001, 1));
  EXPECT_TRUE(fails_with([&] { solve_accuracy(counts, problem); }, {"20001", "bin numbers"}));
}

}  // namespace
}  // namespace leakbound
