#include "design/core/search_space.h"

#include <algorithm>

#include "certify/bound_rows.h"
#include "certify/population.h"
#include "certify/unprotected.h"
#include "design/core/finish.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"

namespace leakbound {
namespace {

/// The solver keeps a dense matrix with about two rows for each lift, or one for each pair.
constexpr std::size_t kMostListedLifts = 1024;
constexpr std::size_t kMostLimitsOnMeans = 1024;

/// How many limits a secret of so many values needs.
std::uint32_t limits_for(const CriterionTraits& traits, std::size_t values) {
  if (traits.id == CriterionId::kParity) {
    return static_cast<std::uint32_t>(values * (values - 1) / 2);
  }
  return traits.bounds_each_output ? 0 : 1;
}

}  // namespace

bool needs_several_regions(const Problem& problem) {
  return has_several_bounds(problem) || problem.survey_weight ||
         traits_of(problem.criterion).id == CriterionId::kParity;
}

struct SearchSpace::Inputs {
  Columns columns;
  std::map<Cells, std::uint32_t> numbers{};
  /// The rows of each, as they stand.
  std::vector<double> rows{};
  double total = 0;
};

SearchSpace::SearchSpace(const Plan& plan, bool as_several) : plan_(plan) {
  if (!as_several) {
    return;
  }
  const Problem& problem = plan.problem;
  Inputs inputs{union_of({problem.useful, plan.numbered.observed() ? problem.secret : Columns{}})};
  inputs.total = plan.counts.total().to_double();
  // Both this and the source have the inputs in byte order.
  for (const auto& [cells, weight] : plan.counts.select(inputs.columns)) {
    inputs.numbers.emplace(cells, inputs.rows.size());
    inputs.rows.push_back(weight.to_double());
  }
  listed_ = plan.numbered.source;
  listed_->secret_prior = {1};
  listed_->lifts.assign(inputs.rows.size(), {{0, 1}});
  add_weighting(plan.counts, inputs, false);
  if (problem.survey_weight) {
    add_weighting(survey_weighted(plan.counts, *problem.survey_weight), inputs, true);
  }
  const double all = sum(to_sparse(listed_->secret_prior));
  for (double& prior : listed_->secret_prior) {
    prior /= all;
  }
}

void SearchSpace::add_weighting(const Counts& counts, const Inputs& inputs, bool is_weighted) {
  const Problem& problem = plan_.problem;
  const CriterionTraits& traits = traits_of(problem.criterion);
  const Columns known = known_columns(problem);
  const Counts shown = with_earlier_outputs(
      counts.select(union_of({problem.secret, inputs.columns, context_columns(problem)})),
      problem.after);
  const std::vector<SecretBound> bounds =
      secret_bounds(problem.secret, problem.criterion, problem.separately);
  // A mean is over all values of the known columns. Any other limit is within each.
  const std::uint32_t first_mean = limits_;
  limits_ += traits.is_mean ? bounds.size() : 0;
  const auto input_at = find_columns(shown.columns(), inputs.columns);
  for (const auto& [number, bound, cells, rows] : split_by_bound(shown, bounds, known)) {
    std::map<Cells, std::size_t> secrets;
    std::vector<double> totals;
    Several::Part part{.is_whole_table = !is_weighted && known.empty() && problem.after.empty()};
    for (const auto& [value, weight] : rows.select(bound.secret)) {
      secrets.emplace(value, totals.size());
      part.prior.push_back(totals.emplace_back(weight.to_double()) / rows.total().to_double());
    }
    if (secrets.size() < 2) {
      continue;
    }
    part.first_limit = traits.is_mean ? first_mean + static_cast<std::uint32_t>(number) : limits_;
    part.share = traits.is_mean ? rows.total().to_double() / shown.total().to_double() : 1;
    limits_ += traits.is_mean ? 0 : limits_for(traits, secrets.size());
    const auto secret_at = find_columns(shown.columns(), bound.secret);
    std::map<std::string, std::vector<RowsByInput>> by_earlier;
    for (const auto& [row, weight] : rows) {
      by_earlier.try_emplace(row.back(), secrets.size())
          .first
          ->second[secrets.at(pick(row, secret_at))][inputs.numbers.at(pick(row, input_at))] +=
          weight.to_double();
    }
    for (const auto& [earlier, own] : by_earlier) {
      add_part(part, own, totals, inputs);
      criteria_.push_back(bound.criterion);
    }
  }
}

void SearchSpace::add_part(Several::Part part, const std::vector<RowsByInput>& rows,
                           const std::vector<double>& totals, const Inputs& inputs) {
  for (std::size_t s = 0; s < rows.size(); ++s) {
    double here = 0;
    for (const auto& [x, weight] : rows[s]) {
      here += weight;
    }
    const auto place = static_cast<std::uint32_t>(here > 0 ? listed_->secrets() : 0);
    part.places.push_back(place);
    part.earlier_chances.push_back(plan_.problem.after.empty() ? 1 : here / totals[s]);
    if (here > 0) {
      listed_->secret_prior.push_back(part.prior[s]);
    }
    for (const auto& [x, weight] : rows[s]) {
      // Dividing whole counts first gives equal ratios equal lifts, which pooling relies on.
      const double lift = weight / inputs.rows[x] * (inputs.total / here);
      if (!std::isnormal(lift) || !std::isnormal(part.prior[s])) {
        throw InputError("some weights are too small to design for; round them to zero");
      }
      listed_->lifts[x].push_back({place, lift});
    }
  }
  parts_.push_back(std::move(part));
  if (limits_ > kMostLimitsOnMeans &&
      traits_of(plan_.problem.criterion).id == CriterionId::kParity) {
    throw InputError(message(
        "too-many-bounds",
        "parity compares every two secret values, and there are more than {} such pairs; bin "
        "numbers into ranges, merge rare values, or choose ldp, which limits the parity gap too",
        kMostLimitsOnMeans));
  }
  if (listed_->secrets() > kMostListedLifts || limits_ > kMostLimitsOnMeans) {
    throw InputError(message(
        "too-many-bounds",
        "the bounds are on more than {} chances, counting each secret value "
        "once for each value of the given columns, each output of earlier releases and each "
        "weighting; bin numbers into ranges, merge rare values or name fewer columns",
        kMostListedLifts));
  }
}

Regions SearchSpace::regions(double margin) const {
  if (!listed_) {
    return regions_of(plan_.problem.criterion, margin);
  }
  const CriterionTraits& traits = traits_of(plan_.problem.criterion);
  const auto joined = [&](Region Regions::*which, double least_lift, double slack) {
    Several several{parts_, std::vector<double>(limits_, 1), traits.needs_output_cap};
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      Several::Part& part = several.parts[k];
      part.region = regions_of(criteria_[k], margin).*which;
      if (part.region.lowest > 0) {
        part.region.lowest = std::max(part.region.lowest, least_lift);
      }
      if (!part.region.is_per_output()) {
        std::fill_n(several.levels.begin() + part.first_limit,
                    limits_for(traits, part.prior.size()), part.region.level);
      }
    }
    several.admit_silence(slack);
    return Region{.shape = Region::Shape::kSeveral,
                  .several = std::make_shared<const Several>(std::move(several))};
  };
  // Under a huge epsilon, the least lift of a rare value would be lost in rounding.
  constexpr double kLeastAimedLift = 1e-8;
  return {.stated = joined(&Regions::stated, 0, 1e-14),
          .accepted = joined(&Regions::accepted, 0, 1e-12),
          .aimed = joined(&Regions::aimed, kLeastAimedLift, 1e-14)};
}

void require_room_after_earlier(const Plan& plan) {
  if (plan.problem.after.empty()) {
    return;
  }
  const MechanismSpec silent =
      unlabelled_spec(plan.problem, plan.numbered, {to_sparse(plan.numbered.source.mass)});
  if (const Audit found = audit(plan.counts, silent); !found.holds) {
    throw ConflictingDemands(
        message("earlier-exceeds-bound",
                "no mechanism meets the bound, not even one that says nothing: {}. The bound is on "
                "all the releases together, so raise {} above what they have used",
                describe_excess(silent, found), option("epsilon")));
  }
}

}  // namespace leakbound
