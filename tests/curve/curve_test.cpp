#include "leakbound/curve.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>
#include <vector>

#include "curve/tables.h"
#include "design/curve/epsilons.h"
#include "solver/regions/criterion_regions.h"
#include "support/errors.h"

namespace leakbound {
namespace {

double utility_of(const CurveResult& result) {
  return result.loss ? -*result.loss : result.information_bits;
}

double bound_of(const CurveResult& result) {
  return result.loss ? -result.loss_lower_bound.value() : result.upper_bound_bits;
}

// Audits each point's mechanism afresh, and compares it with a design of its own.
void expect_sound(const Counts& counts, const Problem& problem, std::size_t points = 5) {
  const DesignOptions search{.effort = 0.02};
  const Curve found = curve(counts, problem, {.points = points, .keep_mechanisms = true}, search);
  ASSERT_EQ(found.points.size(), points);
  double before = -HUGE_VAL;
  for (const CurvePoint& point : found.points) {
    SCOPED_TRACE(point.epsilon);
    const CurveResult& result = point.result.value();
    Problem single = problem;
    single.criterion = at_epsilon(problem.criterion, point.epsilon);
    MechanismSpec spec = result.mechanism.value().spec();
    spec.criterion = at_epsilon(spec.criterion, canonical(single.criterion).epsilon);
    const Audit checked = audit(counts, spec);
    EXPECT_TRUE(checked.holds);
    EXPECT_NEAR(checked.information_bits, result.information_bits, 1e-12);
    EXPECT_GE(utility_of(result), before);
    before = utility_of(result);
    EXPECT_GE(bound_of(result), utility_of(result));
    EXPECT_EQ(result.status == Status::kOptimal, bound_of(result) - before <= kOptimalGap);

    const Design alone = design(counts, single, search);
    const double alone_utility =
        alone.loss ? -*alone.loss : alone.mechanism.certificate().information_bits;
    EXPECT_GE(bound_of(result), alone_utility - 1e-8);
    EXPECT_GE(before, alone_utility - (alone.status == Status::kOptimal ? kOptimalGap : 0.01));
  }
}

std::vector<std::string> plain_criteria() {
  std::vector<std::string> names = criterion_names();
  std::erase(names, "parity");
  return names;
}

TEST(Curve, MatchesSeparateDesignsUnderEveryCriterion) {
  for (const std::string& name : plain_criteria()) {
    for (const std::size_t secrets : {2, 3}) {
      SCOPED_TRACE(name + std::to_string(secrets));
      expect_sound(seeded_table(secrets, 5, secrets), problem_under(name), 4);
    }
  }
}

TEST(Curve, MatchesSeparateDesignsForEveryKindOfProblem) {
  const std::vector<void (*)(Problem&)> variants = {
      [](Problem& p) { p.access = Access::kObserved; },
      [](Problem& p) { p.target = {"t"}; },
      [](Problem& p) { p.target = {"t"}, p.access = Access::kObserved; },
      [](Problem& p) { p.utility = Utility::kAccuracy; },
      [](Problem& p) { p.utility = Utility::kAccuracy, p.keep_distribution = true; },
      [](Problem& p) { p.keep = {"t"}; },
      [](Problem& p) { p.keep = {"t"}, p.criterion.name = "mi"; },
      [](Problem& p) { p.survey_weight = "w"; },
      [](Problem& p) { p.confidence = 0.9; },
      [](Problem& p) { p.coding.pool_below["y"] = 1100; },
      [](Problem& p) { p.method = "subset-merging"; },
      [](Problem& p) { p.criterion = {.epsilon = 2, .epsilon_lower = 2, .epsilon_upper = 1}; },
      [](Problem& p) {
        p.secret = {"s", "t"}, p.priority = {"t"}, p.criterion.name = "mi";
      },
  };
  for (std::size_t k = 0; k < variants.size(); ++k) {
    SCOPED_TRACE(k);
    Problem problem = problem_under("lift");
    variants[k](problem);
    expect_sound(seeded_table(3, 4, 7), problem, 4);
  }
}

TEST(Curve, EndsJustWhereTheRawColumnPasses) {
  const Counts counts = seeded_table(3, 4, 1);
  for (const std::string& name : plain_criteria()) {
    SCOPED_TRACE(name);
    Problem problem = problem_under(name);
    const Curve found = curve(counts, problem, {.points = 2}, {.effort = 0.01});
    EXPECT_EQ(found.points.back().epsilon, found.raw_epsilon);
    EXPECT_NEAR(found.points.back().result.value().information_bits, found.raw_information_bits,
                1e-12);
    problem.criterion.epsilon = 0.98 * found.raw_epsilon.value();
    EXPECT_LT(design(counts, problem, {.effort = 0.01}).mechanism.certificate().information_bits,
              found.raw_information_bits - 1e-6);
  }
}

TEST(Curve, TheRawColumnIsCertifiedWhereItIsSaidToPass) {
  const std::vector<void (*)(Problem&)> variants = {
      [](Problem& p) { p.confidence = 0.9; },
      [](Problem& p) { p.confidence = 0.99, p.criterion.name = "max-lift"; },
      [](Problem& p) { p.confidence = 0.9, p.keep = {"t"}; },
      [](Problem& p) { p.confidence = 0.9, p.utility = Utility::kAccuracy; },
      [](Problem& p) { p.survey_weight = "w"; },
      [](Problem& p) { p.keep = {"t"}; },
      [](Problem& p) { p.keep = {"t"}, p.survey_weight = "w"; },
  };
  const Counts counts = seeded_table(3, 4, 7);
  for (std::size_t k = 0; k < variants.size(); ++k) {
    SCOPED_TRACE(k);
    Problem problem = problem_under("lift");
    variants[k](problem);
    const Curve found = curve(counts, problem, {.points = 2}, {.effort = 0.02});
    EXPECT_EQ(found.points.back().epsilon, found.raw_epsilon);
    EXPECT_NEAR(found.points.back().result.value().information_bits, found.raw_information_bits,
                1e-9);
    problem.criterion.epsilon = 0.98 * found.raw_epsilon.value();
    EXPECT_LT(design(counts, problem, {.effort = 0.02}).mechanism.certificate().information_bits,
              found.raw_information_bits - 1e-6);
  }
}

TEST(Curve, TheRawColumnPassesOnlyIfItKeepsThePriority) {
  std::size_t passing = 0;
  for (const char* first : {"s", "t"}) {
    Problem problem = problem_under("mi");
    problem.secret = {"s", "t"};
    problem.priority = {first};
    const Curve found = curve(seeded_table(3, 4, 7), problem, {.points = 2}, {.effort = 0.02});
    const double lost =
        found.raw_information_bits - found.points.back().result.value().information_bits;
    EXPECT_EQ(found.raw_epsilon.has_value(), lost < 1e-9);
    passing += found.raw_epsilon ? 1 : 0;
  }
  EXPECT_EQ(passing, 1);
}

TEST(Curve, KeepsUpWithFreshDesignsWhenWorkIsScarce) {
  // The first is searched whole, and the second in blocks.
  for (const std::size_t values : {100, 400}) {
    const Counts counts = seeded_table(4, values, 5);
    Problem problem = problem_under("lift");
    const Curve found = curve(counts, problem, {.epsilons = {0, 0.2, 0.5}}, {.effort = 1e-4});
    for (const CurvePoint& point : found.points) {
      problem.criterion.epsilon = point.epsilon;
      const Design alone = design(counts, problem, {.effort = 1e-5});
      EXPECT_GT(point.result.value().information_bits,
                alone.mechanism.certificate().information_bits - 1e-3);
    }
  }
}

TEST(Curve, HasTheSameFiguresWhetherOrNotItKeepsMechanisms) {
  // The counts of y repeat for both values of t, so pooled classes are split.
  Counts counts({"s", "y", "t"});
  for (const auto& [cells, weight] : seeded_table(3, 5, 2)) {
    counts.add({cells[0], cells[1], "a"}, weight);
    counts.add({cells[0], cells[1], "b"}, weight);
  }
  Problem problem = problem_under("lift");
  problem.useful = {"y", "t"};
  const Curve drafted = curve(counts, problem, {.points = 5});
  const Curve kept = curve(counts, problem, {.points = 5, .keep_mechanisms = true});
  for (std::size_t k = 0; k < 5; ++k) {
    EXPECT_FALSE(drafted.points[k].result.value().mechanism);
    EXPECT_NEAR(drafted.points[k].result.value().information_bits,
                kept.points[k].result.value().information_bits, 1e-9);
  }
}

TEST(Curve, GoesOnFromEachBlockOfALargeTable) {
  const Counts counts = seeded_table(3, 400, 5);
  Problem problem = problem_under("lift");
  const DesignOptions search{.effort = 0.05};
  const Curve found = curve(counts, problem, {.epsilons = {0.05, 0.1, 0.2}}, search);
  problem.criterion.epsilon = 0.2;
  const double alone = design(counts, problem, search).mechanism.certificate().information_bits;
  const CurveResult& last = found.points.back().result.value();
  EXPECT_GT(last.information_bits, 0.995 * alone);
  EXPECT_GT(last.information_bits, 1.005 * found.points[1].result.value().information_bits);
  EXPECT_GE(last.upper_bound_bits, alone);
}

TEST(Curve, IsNotHeldBackByATinyEpsilonBefore) {
  const std::vector<std::vector<std::uint64_t>> rows = {
      {91562, 77, 64746, 35769, 26144}, {417, 0, 5842, 219, 281}, {680, 0, 40, 0, 216391}};
  Counts counts({"s", "y"});
  for (std::size_t s = 0; s < rows.size(); ++s) {
    for (std::size_t y = 0; y < rows[s].size(); ++y) {
      counts.add({std::to_string(s), std::to_string(y)}, Weight(rows[s][y]));
    }
  }
  Problem problem = problem_under("beta-likeness");
  problem.access = Access::kObserved;
  const Curve found =
      curve(counts, problem, {.epsilons = {0, 1e-10, 2e-9, 1e-6, 0.01}}, {.effort = 0.02});
  EXPECT_EQ(found.points.back().result.value().status, Status::kOptimal);
}

TEST(Curve, TakesAMethodsMechanismWhenThatIsBetter) {
  const Curve found = curve(seeded_table(3, 12, 4), problem_under("lift"),
                            {.points = 4, .methods = true}, {.effort = 1e-9});
  const auto merging = std::ranges::find(found.overlays, "subset-merging", &CurveOverlay::name);
  ASSERT_NE(merging, found.overlays.end());
  for (std::size_t k = 0; k < 4; ++k) {
    EXPECT_GE(found.points[k].result.value().information_bits, merging->bits[k].value());
  }
}

TEST(Curve, KeepsThePointsReachedWhenItIsStopped) {
  std::atomic<bool> stop = false;
  const Curve found = curve(
      seeded_table(3, 6, 1), problem_under("lift"), {},
      {.should_stop = [&] { return stop.load(); },
       .on_progress =
           [&](const Progress& at) { stop = stop || at.stage.starts_with("point 3 of 20"); }});
  EXPECT_TRUE(found.cut_short);
  ASSERT_EQ(found.points.size(), 3);
  EXPECT_EQ(found.points[1].result.value().status, Status::kOptimal);
  const CurveResult& last = found.points[2].result.value();
  EXPECT_EQ(last.status, Status::kFeasible);
  EXPECT_GE(last.information_bits, found.points[1].result.value().information_bits);
}

TEST(Curve, IsCappedWhereAnEmptyCellMakesTheLiftInfinite) {
  const Curve found = curve(seeded_table(2, 4, 1, true), problem_under("lift"));
  EXPECT_FALSE(found.raw_epsilon);
  EXPECT_EQ(found.points.back().epsilon, 5);
  EXPECT_GT(found.points.back().result.value().information_bits, 0.99 * found.raw_information_bits);
}

TEST(Curve, EndsSoonerWhenOnlyARareValueHasAnEmptyCell) {
  Counts counts({"s", "y"});
  counts.add({"a", "1"}, Weight(9000));
  counts.add({"b", "1"}, Weight(1000));
  counts.add({"a", "2"}, Weight(1000));
  counts.add({"b", "2"}, Weight(9000));
  counts.add({"a", "3"}, Weight(2));
  // The common values have a lift of 1/5, whose logarithm is -1.6.
  EXPECT_EQ(curve(counts, problem_under("lift")).points.back().epsilon, 2);
}

TEST(Curve, HasOnePointWhenNothingLeaks) {
  Counts counts({"s", "y"});
  for (const Cells& cells : std::vector<Cells>{{"a", "1"}, {"a", "2"}, {"b", "1"}, {"b", "2"}}) {
    counts.add(cells);
  }
  const Curve found = curve(counts, problem_under("lift"));
  ASSERT_EQ(found.points.size(), 1);
  EXPECT_EQ(found.raw_epsilon, 0);
  EXPECT_NEAR(found.points[0].result.value().information_bits, 1, 1e-12);
}

TEST(Curve, SaysWhereNoMechanismExists) {
  Problem problem = problem_under("lift");
  problem.utility = Utility::kAccuracy;
  problem.loss = {.kind = LossKind::kCosts, .costs = {{{{"y0"}, {"y1"}}, 1}}};
  const Curve found = curve(seeded_table(2, 4, 3), problem, {.points = 4});
  EXPECT_FALSE(found.points.front().result);
  EXPECT_NE(found.points.front().reason, "");
  EXPECT_EQ(found.points.back().result.value().loss, 0);
}

TEST(Curve, SortsExplicitEpsilonsAndAddsTheMarkedOne) {
  const Curve found = curve(seeded_table(2, 4, 1), problem_under("lift"),
                            {.epsilons = {0.3, 0.1, 0.3}, .marked_epsilon = 0.2});
  std::vector<double> epsilons;
  std::ranges::transform(found.points, std::back_inserter(epsilons), &CurvePoint::epsilon);
  EXPECT_EQ(epsilons, (std::vector{0.1, 0.2, 0.3}));
}

TEST(Curve, SpacesAnyNumberOfPointsStrictlyUpward) {
  for (const double end : {1e-7, 0.013, 1.0, 5.0, 4.2e9}) {
    for (const std::size_t points : {2, 3, 20, 1000}) {
      const std::vector<double> epsilons = spaced_epsilons({}, end, points);
      ASSERT_EQ(epsilons.size(), points);
      EXPECT_EQ(epsilons.front(), 0);
      EXPECT_EQ(epsilons.back(), end);
      EXPECT_EQ(std::ranges::adjacent_find(epsilons, std::greater_equal()), epsilons.end());
    }
  }
}

TEST(Curve, RefusesOptionsThatMakeNoSense) {
  const auto with = [](const CurveOptions& options) { return [=] { validate(options); }; };
  EXPECT_TRUE(fails_with(with({.points = 1}), {"from 2 to 1000"}));
  EXPECT_TRUE(fails_with(with({.max_epsilon = 1, .epsilons = {1}}), {"not both"}));
  EXPECT_TRUE(fails_with(with({.epsilons = {-1}}), {"0 or more"}));
  EXPECT_TRUE(fails_with(with({.max_epsilon = HUGE_VAL}), {"finite"}));
}

}  // namespace
}  // namespace leakbound
