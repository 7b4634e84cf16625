#include "design/population/population.h"

#include <set>

#include "base/text.h"
#include "base/wording.h"
#include "certify/population.h"
#include "design/accuracy/accuracy.h"
#include "design/accuracy/loss.h"
#include "design/information/information.h"
#include "design/population/population_search.h"
#include "design/several/accurate_values.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"

namespace leakbound {
namespace {

void validate_survey_weight(const Problem& problem, const std::string& column) {
  for (const auto& [role, columns] : {std::pair{"secret", &problem.secret},
                                      {"useful", &problem.useful},
                                      {"a target", &problem.target}}) {
    if (has_column(*columns, column)) {
      throw InputError(fmt::format(
          "the column {} is both the survey weight and {}; to publish the weights, keep them",
          in_quotes(column), role));
    }
  }
  if (problem.coding.bins.contains(column) || problem.coding.pool_below.contains(column)) {
    throw InputError(fmt::format(
        "the survey weights {} must stay numbers, so they cannot be binned or pooled; to publish "
        "coarser weights, round them in the table",
        in_quotes(column)));
  }
}

// The confidence limits are for categories that were fixed before the rows were seen.
void validate_fixed_categories(const CodingRules& coding) {
  if (!coding.pool_below.empty()) {
    throw InputError(fmt::format(
        "pooling lets the rows choose the categories of {}, which a confidence cannot allow for; "
        "leave the values unpooled, and the design will hide the rare ones itself",
        in_quotes(coding.pool_below.begin()->first)));
  }
  for (const auto& [column, rule] : coding.bins) {
    if (rule.quantiles) {
      throw InputError(
          fmt::format("quantiles let the rows choose the bins of {}, which a confidence cannot "
                      "allow for; bin it by edges or by width",
                      in_quotes(column)));
    }
  }
}

// Every mechanism that passes meets the bound on the rows, so none is better than their optimum.
Design design_for_rows(const Plan& plan, Finding (*follow_route)(const Plan&)) {
  Problem problem = plan.problem;
  problem.survey_weight.reset();
  problem.confidence.reset();
  problem.as_values = false;
  // Summing out the weights makes each check quicker. This mechanism is never released, so it needs
  // no coding.
  const Counts counts = plan.counts.select(counted_columns(problem));
  const Coding none;
  if (plan.trail.for_rows.empty()) {
    plan.trail.for_rows.emplace_back().solver.proof_share = plan.trail.solver.proof_share;
  }
  const Plan rows{.counts = counts,
                  .coding = none,
                  .numbered = plan.numbered,
                  .problem = problem,
                  .stated = plan.stated,
                  .route = route_for(problem),
                  .control = plan.control,
                  .trail = plan.trail.for_rows.front()};
  return finish(rows, follow_route(rows));
}

/// What the search under the survey weights has proven.
struct WeightedBounds {
  double most_bits = HUGE_VAL;
  double least_loss = 0;
  std::string source{};
};

WeightedBounds search_population(const Plan& plan, const MoveCosts* costs, Candidates& candidates) {
  WeightedBounds bounds;
  if (plan.problem.confidence) {
    candidates.offer_repaired(population::search(plan, costs));
  } else if (costs != nullptr) {
    bounds.least_loss = search_values_under_several(plan, *costs, candidates);
    bounds.source = "dual multipliers priced over every move";
  } else {
    Finding found = find_most_informative(plan);
    bounds = {.most_bits = found.most_bits, .source = found.bound_source};
    candidates.offer_certified(std::move(found.mechanism));
  }
  if (!candidates.best() && costs == nullptr) {
    candidates.offer({to_sparse(plan.numbered.source.mass)});
  }
  return bounds;
}

/// What a quick design keeps when it reads only some of the useful columns.
double bits_from_columns(const Plan& plan, const Columns& columns) {
  constexpr double kShareOfEffort = 0.1;
  Problem problem = plan.problem;
  problem.useful = columns;
  const Counts counts = plan.counts.select(counted_columns(problem));
  const PreparedCounts prepared = prepare(counts, problem);
  Control control(part_of(plan.control, kShareOfEffort));
  Trail trail;
  const Plan narrow = make_plan(prepared, problem, control, trail);
  Candidates candidates(narrow, nullptr);
  search_population(narrow, nullptr, candidates);
  return -candidates.cost();
}

/// Each further column widens the limits, so fewer can keep more. That is advised and not taken,
/// since the release would lack columns that were asked for, and its limits have their own risk.
void advise_fewer_columns(const Plan& plan, double bits, Finding& found) {
  constexpr double kLeastGain = 1.02;
  constexpr std::size_t kMostColumnsToLeaveOut = 5;
  const Columns& useful = plan.problem.useful;
  std::set<Columns> choices;
  for (const std::string& column : useful) {
    choices.insert({column});
    if (Columns others = useful; useful.size() <= kMostColumnsToLeaveOut) {
      std::erase(others, column);
      choices.insert(std::move(others));
    }
  }
  std::pair<double, Columns> best(kLeastGain * bits + kOptimalGap, {});
  for (const Columns& columns : choices) {
    if (!plan.control.should_stop()) {
      best = std::max(best, {bits_from_columns(plan, columns), columns});
    }
  }
  if (!best.second.empty()) {
    found.remarks.warnings.push_back(message(
        "fewer-columns-keep-more",
        "{} alone would keep {} bits at this confidence, and all the useful columns keep only {}: "
        "the others add more sampling error than information. Leave them out of {}{}",
        listed(best.second), figure(best.first), figure(bits), option("useful"),
        plan.problem.target.empty() ? Message() : compose(", or use {}", option("learn"))));
  }
}

bool has_wide_group(const MechanismSpec& spec) {
  std::vector<std::size_t> inputs(spec.outputs.size());
  for (const KernelRow& row : spec.kernel) {
    for (const std::uint32_t output : row.outputs) {
      ++inputs[output];
    }
  }
  return spec.columns != spec.useful && 2 * std::ranges::max(inputs) > spec.kernel.size() + 2;
}

void add_assumptions(const Problem& problem, Finding& found) {
  if (!problem.confidence) {
    found.remarks.notes.push_back(
        message("bound-holds-weighted",
                "The bound holds for the rows as they stand and for the rows times their survey "
                "weights. It takes the weights as exact, and allows for no sampling error. Utility "
                "is measured on the rows."));
    return;
  }
  found.remarks.notes.push_back(message(
      "confidence-assumptions",
      "The confidence assumes that the rows are independent draws from the population, one for "
      "each person and with no clusters. It covers the people whose {} in this table.",
      problem.access == Access::kObserved ? "secret and useful values occur together"
                                          : "secret value and whose useful value each occur"));
  if (has_wide_group(found.mechanism.spec())) {
    found.remarks.notes.push_back(
        message("sampling-allowance",
                "To allow for sampling error, some groups take a little of most values, so their "
                "labels say little. The codebook gives the chances behind them."));
  }
  if (problem.survey_weight) {
    found.remarks.notes.push_back(
        message("confidence-covers-weights",
                "The confidence covers both the people who get sampled and the weighted "
                "population. It assumes that each weight is right, does not depend on the other "
                "rows, and that no one could have had a larger weight than the largest here."));
  }
}

}  // namespace

void validate_population(const Problem& problem) {
  if (problem.survey_weight) {
    validate_survey_weight(problem, *problem.survey_weight);
  }
  if (problem.confidence) {
    validate_confidence(*problem.confidence, canonical(problem.criterion));
    validate_fixed_categories(problem.coding);
  }
}

Finding find_for_population(const Plan& plan, Finding (*follow_route)(const Plan&)) {
  const Counts& counts = plan.counts;
  const Problem& problem = plan.problem;
  const NumberedCounts& numbered = plan.numbered;
  const bool is_accuracy = problem.utility == Utility::kAccuracy;
  const std::unique_ptr<MoveCosts> costs = is_accuracy ? loss_costs(problem, numbered) : nullptr;
  Candidates candidates(plan, costs.get());
  WeightedBounds own;
  // Equal weights change nothing, as in every stratum of a weight that is kept.
  const bool is_plain = !problem.confidence && counts.select({*problem.survey_weight}).size() == 1;
  if (!is_plain) {
    own = search_population(plan, costs.get(), candidates);
  }
  // This comes second so that a time limit costs the upper bound its strength, not the mechanism.
  const Design for_rows = design_for_rows(plan, follow_route);
  const Mixture plain = rounded_mixture(for_rows.mechanism.spec(), numbered, is_accuracy);
  const bool costs_nothing = candidates.offer(plain);
  if (!costs_nothing && is_plain) {
    own = search_population(plan, costs.get(), candidates);
  }
  if (!costs_nothing && problem.criterion.max_outputs && !problem.confidence) {
    candidates.offer_diluted(plain);
  }
  if (!candidates.best()) {
    throw ConflictingDemands(
        fmt::format("no mechanism was found that uses only the allowed moves and meets the bound "
                    "{}; allow more moves, raise epsilon, or give the search more time or effort",
                    problem.confidence ? "for the population" : "under the survey weights too"));
  }

  Finding found{.mechanism = *candidates.best(),
                .most_bits = for_rows.upper_bound_bits,
                .least_loss = for_rows.loss_lower_bound,
                .bound_source = "the bound for the rows alone"};
  if (is_accuracy ? own.least_loss > found.least_loss : own.most_bits < found.most_bits) {
    found.most_bits = std::min(found.most_bits, own.most_bits);
    found.least_loss = is_accuracy ? std::optional(own.least_loss) : std::nullopt;
    found.bound_source = own.source;
  }
  if (is_accuracy) {
    found.loss = candidates.cost();
    // When the optimum for the rows passes as it stands, it is the optimum here too.
    found.closed_gap =
        costs_nothing && for_rows.status == Status::kOptimal ? HUGE_VAL : kOptimalGap;
  }
  const double bits = found.mechanism.certificate().information_bits;
  add_assumptions(problem, found);
  if (problem.confidence && !is_accuracy && problem.useful.size() > 1 && !plan.trail.is_series) {
    advise_fewer_columns(plan, bits, found);
  }
  if (problem.confidence && bits < for_rows.mechanism.certificate().information_bits / 2) {
    found.remarks.warnings.push_back(
        message("confidence-is-costly",
                "Allowing for sampling error costs more than half of the information, because the "
                "values have too few rows each. Use fewer or coarser useful and secret values, or "
                "a larger epsilon."));
  }
  return found;
}

}  // namespace leakbound
