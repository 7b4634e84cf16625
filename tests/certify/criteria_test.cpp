// A row in the table of criteria is only a third of a criterion. These tests ask for the rest.

#include <gtest/gtest.h>

#include <string>

#include "certify/confidence_limits.h"
#include "certify/fixtures.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"
#include "present/report/claim.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

Criterion complete_criterion(const CriterionTraits& traits, double epsilon) {
  return {.name = std::string(traits.name),
          .epsilon = epsilon,
          .alpha = traits.takes_order ? std::optional(2.0) : std::nullopt,
          .max_outputs = traits.needs_output_cap ? std::optional<std::size_t>(2) : std::nullopt};
}

TEST(EveryCriterion, HasARegion) {
  for (const CriterionTraits& traits : all_criteria()) {
    const Region region = region_of(complete_criterion(traits, 0.1), 0);
    EXPECT_EQ(region.is_per_output(), traits.bounds_each_output) << traits.name;
  }
}

TEST(EveryCriterion, HasAProofThatAgreesWithItsMeasure) {
  const Counts counts = integer_counts({{3, 1}, {1, 2}});
  for (const CriterionTraits& traits : all_criteria()) {
    const auto audit_at = [&](double epsilon) {
      return audit(counts, spec_of(noisy_copy(3 * kQuarter), complete_criterion(traits, epsilon)));
    };
    const double leakage = audit_at(0).disclosure.leakage.at(std::string(traits.name));
    EXPECT_GT(leakage, 1e-3) << traits.name;
    EXPECT_TRUE(audit_at(leakage * (1 + 1e-9)).holds) << traits.name;
    EXPECT_FALSE(audit_at(leakage * (1 - 1e-9)).holds) << traits.name;
  }
}

TEST(EveryCriterion, TakesAConfidenceOnlyWithAProofForAPopulation) {
  for (const CriterionTraits& traits : all_criteria()) {
    const Criterion criterion = complete_criterion(traits, 0.1);
    if (traits.takes_confidence && !traits.needs_held_out_rows) {
      EXPECT_NO_THROW(certify::OutputJudge(criterion, {})) << traits.name;
    } else {
      EXPECT_THROW(certify::OutputJudge(criterion, {}), Error) << traits.name;
    }
  }
}

TEST(EveryCriterion, HasASentenceThatNamesTheSecret) {
  for (const CriterionTraits& traits : all_criteria()) {
    const reporting::Claim claim{.secret = {"age"}, .criterion = complete_criterion(traits, 0.1)};
    EXPECT_NE(promise(claim).find(" age"), std::string::npos) << traits.name;
  }
}

TEST(EveryName, IsRestatedAsACriterionAndBack) {
  for (const std::string& name : criterion_names()) {
    const Criterion restated = canonical({name, 0.25});
    EXPECT_NE(find_criterion(restated.name), nullptr) << name;
    const CriterionAlias* alias = find_alias(name);
    EXPECT_NEAR(alias != nullptr ? alias->from_epsilon(restated.epsilon) : restated.epsilon, 0.25,
                1e-15);
  }
}

}  // namespace
}  // namespace leakbound
