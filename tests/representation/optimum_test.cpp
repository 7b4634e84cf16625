#include "methods/representation/optimum.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "leakbound/bounds.h"
#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "representation/sources.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

// The curved criteria would spend the default effort on their last digits.
DesignOptions brief() { return {.effort = 0.004, .threads = 1}; }

class Optimum : public testing::TestWithParam<std::size_t> {
 protected:
  std::mt19937_64 random{100 + GetParam()};
  const Matrix joint = random_source(2 + GetParam() % 2, 2 + GetParam() % 3, random);
  const Counts counts = counts_of(joint);
  const double epsilon = entropies_of(joint).mutual_bits / 3;
};

// Lemma 6 and Proposition 12. The argument adds outputs, so it does not cover weighted-l1.
TEST_P(Optimum, WithTheSecretItDeterminesTheUsefulValue) {
  for (const std::string criterion : {"mi", "l1", "lift", "max-lift", "ldp", "chi2"}) {
    for (const double bound : {0.0, epsilon}) {
      const Design best = design(counts, method_problem("optimal", criterion, bound), brief());
      EXPECT_LT(undetermined_bits(best.mechanism), 1e-7) << criterion << " at " << bound;
    }
  }
}

// Proposition 13.
TEST_P(Optimum, SoItDoesWithAPriority) {
  const Counts pairs = paired_counts(random_source(4, 3, random), 2);
  const Design best = design(pairs, priority_problem("optimal", epsilon), brief());
  EXPECT_LT(undetermined_bits(best.mechanism), 1e-7);
  EXPECT_GE(kept_bits(best), kept_bits(design(pairs, priority_problem("esfrl", epsilon))) - 1e-8);
}

TEST_P(Optimum, NoMethodKeepsMore) {
  const double best = kept_bits(design(counts, method_problem("optimal", "mi", epsilon), brief()));
  for (const std::string method : {"frl", "sfrl", "efrl", "esfrl"}) {
    const Design built = design(counts, method_problem(method, "mi", epsilon));
    EXPECT_LE(kept_bits(built), best + 1e-8) << method;
    EXPECT_GE(built.upper_bound_bits, best - 1e-8) << method;
  }
  EXPECT_NEAR(kept_bits(design(counts, method_problem("sfrl", "lift", 0))),
              kept_bits(design(counts, method_problem("optimal", "lift", 0))), 1e-8);
}

void expect_between_the_rows(const Counts& counts, const Problem& problem) {
  const Design best = design(counts, problem, brief());
  int compared = 0;
  for (const PaperBound& row : paper_bounds(counts, problem, brief())) {
    if (row.paper != "tradeoff" || !row.about_optimum || row.unit != "bits") {
      continue;
    }
    ++compared;
    if (row.kind == BoundKind::kLower) {
      EXPECT_LE(row.value.value(), kept_bits(best) + 1e-6) << row.name;
    } else if (row.kind == BoundKind::kUpper) {
      EXPECT_GE(row.value.value(), kept_bits(best) - 1e-8) << row.name;
    }
  }
  EXPECT_GE(compared, 3);
}

TEST_P(Optimum, ItLiesBetweenTheRowsThatSpeakOfIt) {
  for (const Access access : {Access::kHidden, Access::kObserved}) {
    for (const double bound : {0.0, epsilon}) {
      Problem problem = method_problem("optimal", "mi", bound);
      problem.access = access;
      expect_between_the_rows(counts, problem);
    }
  }
}

TEST_P(Optimum, APoorSearchIsLiftedToThePeeledMechanism) {
  const Representation peeled = peeled_representation(joint);
  for (const double bound : {0.0, epsilon}) {
    const Problem problem = method_problem("optimal", "mi", bound);
    const NumberedCounts numbered = number_counts(counts, problem);
    const auto bits_at = [&](double nats) {
      return (target_entropy(numbered.source) - nats) / kNatsPerBit;
    };
    Solution solution{{to_sparse(numbered.source.mass)}};
    Control control;
    improve_by_representation(counts, problem, numbered, regions_of(problem.criterion), solution,
                              control);
    EXPECT_GE(
        bits_at(uncertainty(numbered.source, solution.mixture)),
        measure_representation(joint, time_shared(joint, peeled, bound)).information_bits - 1e-7);
    EXPECT_NEAR(bits_at(solution.bound.uncertainty),
                bound == 0 ? zero_leakage_bounds(joint).u2_bits : entropies_of(joint).useful_bits,
                1e-8);
  }
}

TEST_P(Optimum, ManyRareValuesDoNotLiftG0AboveH0) {
  Matrix wide = random_source(3, 400, random);
  for (auto& row : wide) {
    row[0] = 1e6;
  }
  const InformationRange g0 = hidden_optimum(wide, 0, brief());
  EXPECT_GT(g0.lower_bits, 0);
  EXPECT_LE(g0.upper_bits, zero_leakage_bounds(wide).u2_bits + 1e-9);
}

// Past 40 inputs the solver warms up on single values, which leak.
TEST_P(Optimum, ZeroLeakageKeepsAsMuchUnderMiAsUnderLift) {
  const Matrix wide = random_source(3, 60, random);
  Problem problem = method_problem("optimal", "mi", 0);
  problem.access = Access::kHidden;
  EXPECT_NEAR(kept_bits(design(counts_of(wide), problem, brief())),
              hidden_optimum(wide, 0, brief()).lower_bits, 0.02);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Optimum, testing::Range<std::size_t>(0, 6));

}  // namespace
}  // namespace leakbound
