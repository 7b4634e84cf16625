#include "grouping/shapes.h"

#include <gtest/gtest.h>

#include <numeric>

#include "base/mixing.h"
#include "certify/groups.h"

namespace leakbound {
namespace {

/// By the independent check, and not by the rule that the plan followed.
bool plan_holds(const ShapePlan& plan, const Criterion& criterion) {
  Counts counts({"s", "shape"});
  for (const std::uint32_t shape : plan.groups) {
    for (std::size_t value = 0; value < plan.shapes[shape].size(); ++value) {
      counts.add({std::to_string(value), std::to_string(shape)}, Weight(plan.shapes[shape][value]));
    }
  }
  MechanismSpec roles;
  roles.secret = {"s"};
  roles.criterion = criterion;
  return audit_as_published(counts, roles).holds;
}

TEST(Shapes, UseUpTheTableWithinEveryBound) {
  SearchRandom random(3);
  const std::array names = {"lift", "max-lift", "alpha-lift", "chi2", "l1", "ldp"};
  for (std::size_t trial = 0; trial < 240; ++trial) {
    SCOPED_TRACE(trial);
    Criterion criterion{names[trial % names.size()],
                        std::array{0.0, 0.02, 0.1, 0.5, 3.0}[trial % 5]};
    criterion.alpha = criterion.name == "alpha-lift" ? std::optional(3.0) : std::nullopt;
    const std::size_t least_size = 2 + random.below(12);
    GroupShape rows = {static_cast<std::uint32_t>(least_size + random.below(400))};
    for (std::size_t more = random.below(6); more > 0; --more) {
      rows.push_back(static_cast<std::uint32_t>(1 + random.below(1 + random.below(300))));
    }
    const ShapePlan plan = plan_shapes(ShapeRule(rows, criterion, least_size));
    GroupShape used(rows.size());
    for (const std::uint32_t number : plan.groups) {
      const GroupShape& shape = plan.shapes[number];
      ASSERT_GE(std::reduce(shape.begin(), shape.end()), least_size);
      std::ranges::transform(used, shape, used.begin(), std::plus());
    }
    ASSERT_EQ(used, rows);
    ASSERT_TRUE(plan_holds(plan, criterion));
  }
}

TEST(Shapes, AreAsSmallAsTheBoundAllows) {
  // Of the small shapes only 3 in 10 and 4 in 11 are within the bound: 220 and 180 of those.
  EXPECT_EQ(plan_shapes(ShapeRule({1380, 2800}, {.epsilon = 0.1}, 10)).groups.size(), 400);
  // At zero each group must have the very shares of the table.
  const ShapePlan exact = plan_shapes(ShapeRule({30, 40}, {.epsilon = 0}, 5));
  EXPECT_EQ(exact.shapes, (std::vector<GroupShape>{{3, 4}}));
  // Under lift each group needs a row of the rare value.
  EXPECT_EQ(plan_shapes(ShapeRule({990, 10}, {.epsilon = 1}, 10)).groups.size(), 10);
}

TEST(Shapes, KnowTheLeastBoundThatDividesATable) {
  // One row in 8 and two in 12 are the best that three rows in 20 can do: a lift of 5/6 and 10/9.
  const double least = least_epsilon_to_divide({17, 3}, {}, 8).value();
  EXPECT_EQ(least, 0.183);
  EXPECT_EQ(plan_shapes(ShapeRule({17, 3}, {.epsilon = least}, 8)).groups.size(), 2);
  EXPECT_EQ(plan_shapes(ShapeRule({17, 3}, {.epsilon = 0.182}, 8)).groups.size(), 1);
  EXPECT_FALSE(least_epsilon_to_divide({99, 1}, {}, 10));
  EXPECT_TRUE(least_epsilon_to_divide({99, 1}, {.name = "t-closeness"}, 10));
}

}  // namespace
}  // namespace leakbound
