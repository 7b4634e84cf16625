#include "solver/assignment/splitting.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "assignment/cases.h"

namespace leakbound {
namespace {

TEST(Splitting, CutsALineInProportion) {
  const Mixture parts = cut_in_proportion({{0, 0.25}, {1, 0.75}}, {1, 0, 1, 2});
  EXPECT_EQ(parts, (Mixture{{{0, 0.25}}, {}, {{1, 0.25}}, {{1, 0.5}}}));
}

TEST(Splitting, PartsAreSparseAndHaveTheLiftsOfTheWhole) {
  std::mt19937_64 random(1);
  for (const Access access : {Access::kHidden, Access::kObserved}) {
    Problem problem = accuracy_problem("lift", 0);
    problem.access = access;
    const Source source =
        number_counts(counts_from(random_grid(random, 4, 500, 3)), problem).source;
    const Mixture parts = split_alike(source, to_sparse(source.mass), source.mass);
    std::size_t entries = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      entries += parts[i].size();
      EXPECT_NEAR(sum(parts[i]), source.mass[i], 1e-13);
      for (const double lift : lifts_of(source, parts[i])) {
        EXPECT_NEAR(lift, 1, 1e-10);
      }
    }
    EXPECT_LT(entries, 20 * parts.size());
    for (const double share : placed_shares(source, parts)) {
      EXPECT_NEAR(share, 1, 1e-10);
    }
  }
}

}  // namespace
}  // namespace leakbound
