#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "leakbound/watchdog.h"
#include "methods/watchdog/group_search.h"
#include "model/numbered_counts.h"
#include "solver/regions/criterion_regions.h"
#include "spectral/sources.h"

namespace leakbound {
namespace {

std::vector<Criterion> criteria(double epsilon) {
  return {{"lift", epsilon},
          {"max-lift", epsilon},
          {.name = "alpha-lift", .epsilon = epsilon / 4, .alpha = 3},
          {.name = "lift", .epsilon = 2 * epsilon, .epsilon_upper = epsilon / 2},
          {"chi2", epsilon},
          {"l1", epsilon},
          {"ldp", epsilon}};
}

bool has_watchdog(const Criterion& criterion) { return criterion.name.ends_with("lift"); }

Design merged(const Counts& counts, const Problem& problem, double effort = 1) {
  Design built = design(counts, problem, {.effort = effort});
  for (const KernelRow& row : built.mechanism.spec().kernel) {
    EXPECT_EQ(row.outputs.size(), 1U);
  }
  // The details describe the groups before the certificate, which must have left them alone.
  EXPECT_EQ(static_cast<double>(built.mechanism.spec().outputs.size()),
            static_cast<double>(built.mechanism.spec().kernel.size()) -
                detail_of(built, "merged_values") + detail_of(built, "merged_groups"));
  return built;
}

// Tries every way to place the values from `next` onward.
double least_uncertainty(const Source& source, const Region& region, Mixture& groups,
                         std::uint32_t next) {
  if (next == source.inputs()) {
    const bool holds = std::ranges::all_of(groups, [&](const Sparse& group) {
      return region.allows(lifts_of(source, group), source.secret_prior);
    });
    return holds ? uncertainty(source, groups) : INFINITY;
  }
  double least = INFINITY;
  const std::size_t before = groups.size();
  for (std::size_t g = 0; g <= before; ++g) {
    groups.resize(std::max(before, g + 1));
    groups[g].push_back({next, source.mass[next]});
    least = std::min(least, least_uncertainty(source, region, groups, next + 1));
    groups[g].pop_back();
  }
  groups.pop_back();
  return least;
}

TEST(SubsetMerging, KeepsWhatTheWatchdogThrowsAway) {
  const Matrix joint{{20, 5, 20, 5}, {5, 20, 5, 20}};
  const Criterion criterion{.name = "alpha-lift", .epsilon = 0.1, .alpha = 2};
  EXPECT_EQ(watchdog_groups(joint, criterion).size(), 1U);
  const Merging pairs = measure_merging(joint, subset_merging_groups(joint, criterion), 2);
  EXPECT_NEAR(pairs.information_nats, std::log(2), 1e-12);
  EXPECT_NEAR(pairs.max_sibson_nats, 0, 1e-12);
}

TEST(SubsetMerging, FindsTheBestGroupsOfFewValuesAndStaysBelowTheOptimum) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 4; ++trial) {
    const Matrix joint = random_counts(random, 2 + trial / 2, 6, 1, 400);
    const Counts counts = counts_with_target(joint, random_counts(random, 3, 6, 1, 9));
    for (const Criterion& criterion : criteria(0.2)) {
      Problem problem =
          problem_for("subset-merging", criterion, trial % 2 == 1 ? Columns{"T"} : Columns{});
      const Source source = number_counts(counts, problem).source;
      Mixture groups;
      const double least = least_uncertainty(source, region_of(criterion, 0), groups, 0);
      EXPECT_NEAR(kept_nats(merged(counts, problem)), target_entropy(source) - least, 1e-12);
      problem.method = "optimal";
      EXPECT_EQ(expect_rows_bracket(watchdog_rows(counts, problem),
                                    design(counts, problem, {.effort = 0.02})),
                has_watchdog(criterion) ? 2U : 1U);
    }
  }
}

TEST(SubsetMerging, TheLocalSearchComesCloseToTheBestGroups) {
  std::mt19937_64 random(2);
  double best_nats = 0;
  double found_nats = 0;
  for (const Criterion& criterion : criteria(0.2)) {
    const Source source =
        dense::source_of(dense::normalised_joint(random_counts(random, 3, 13, 0, 60)));
    const watchdog::Judge judge(source, criterion, kDesignMargin);
    Control control;
    watchdog::Search search(judge, Budget(control, 1e7));
    const watchdog::Group values = watchdog::all_values(source);
    found_nats -= search.loss_of(
        refined_groups(search, grown_groups(search, watchdog::singles_of(values), 16, 0)));
    best_nats -= search.loss_of(best_groups(search, values));
  }
  EXPECT_LE(found_nats, best_nats + 1e-12);
  EXPECT_GE(found_nats, 0.98 * best_nats);
}

TEST(SubsetMerging, NeverKeepsLessThanTheWatchdog) {
  std::mt19937_64 random(3);
  for (const double epsilon : {0.0, 0.05, 0.4, 50.0}) {
    const Counts counts = counts_of(random_counts(random, 2 + random() % 3, 150, 0, 5));
    for (const Criterion& criterion : criteria(epsilon)) {
      const Design several = merged(counts, problem_for("subset-merging", criterion), 0.003);
      if (has_watchdog(criterion)) {
        EXPECT_GE(kept_nats(several),
                  kept_nats(merged(counts, problem_for("watchdog", criterion))) - 1e-12);
      }
    }
  }
}

TEST(SubsetMerging, PairsThousandsOfOppositeValuesAtABoundOfZero) {
  Matrix joint(2, std::vector<double>(3000));
  for (std::size_t y = 0; y < 3000; ++y) {
    joint[y % 2][y] = 1;
  }
  const Design built = merged(counts_of(joint), problem_for("subset-merging", {"lift", 0}), 0.01);
  EXPECT_NEAR(kept_nats(built), std::log(1500), 1e-9);
}

TEST(SubsetMerging, SharesARareSecretValueOutAmongTheGroups) {
  // Every group needs one of the 20 rows with the rare secret, so there can be no more groups.
  std::mt19937_64 random(5);
  Matrix joint = random_counts(random, 3, 2000, 0, 3);
  joint.emplace_back(2000);
  std::fill_n(joint.back().begin(), 20, 1);
  const Design built =
      merged(counts_of(joint), problem_for("subset-merging", {"lift", 0.3}), 0.001);
  EXPECT_GT(kept_nats(built), 0.99 * std::log(20));
}

TEST(SubsetMerging, TheExactCheckDecidesAGroupOnTheBound) {
  // The first two values are exactly 0.2 from the prior, in l1 and in chi2, and so are the others
  // in two pairs.
  const Counts counts = counts_of({{6, 4, 9, 3, 1, 7}, {4, 6, 1, 7, 9, 3}});
  const auto outputs = [&](const std::string& method, const Criterion& criterion) {
    return merged(counts, problem_for(method, criterion)).mechanism.spec().outputs.size();
  };
  for (const char* name : {"l1", "chi2"}) {
    EXPECT_EQ(outputs("subset-merging", {name, 0.2}), 4U) << name;
    EXPECT_EQ(outputs("subset-merging", {name, 0.2 - 1e-15}), 3U) << name;
  }
  // ln 1.2 is 0.18232155679395462621.
  EXPECT_EQ(outputs("watchdog", {"max-lift", 0.18232155679395465}), 3U);
  EXPECT_EQ(outputs("watchdog", {"max-lift", 0.1823215567939546}), 1U);
}

TEST(SubsetMerging, RepeatsAndStopsWhenAsked) {
  std::mt19937_64 random(4);
  const Matrix joint = random_counts(random, 3, 200, 0, 9);
  const Criterion criterion{"lift", 0.1};
  EXPECT_EQ(subset_merging_groups(joint, criterion, {.effort = 0.01}),
            subset_merging_groups(joint, criterion, {.effort = 0.01}));
  const Design stopped = design(counts_of(joint), problem_for("subset-merging", criterion),
                                {.should_stop = [] { return true; }});
  EXPECT_TRUE(stopped.cut_short);
  EXPECT_EQ(stopped.mechanism.spec().outputs.size(), watchdog_groups(joint, criterion).size());
}

}  // namespace
}  // namespace leakbound
