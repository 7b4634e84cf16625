// The loss is linear in the kernel k(v|x), and each criterion confines an output's P(v|s) to a
// convex set. The search is therefore a linear program, which starts with each value's cheapest
// moves and adds others as the duals price them, so the matrix of all moves is never stored. Curved
// criteria are approached from inside. Large programs find their moves with a first-order method,
// and finish with the simplex method.
//
// The lower bound is the Lagrangian dual over every move and over the criterion's exact set, so it
// does not rest on the solver's tolerances. The solution is rounded and checked in exact
// arithmetic. An output that fails is merged into another, or diluted with the values that may move
// there.

#include "design/accuracy/accuracy.h"

#include "design/accuracy/accuracy_search.h"
#include "design/accuracy/certifier.h"
#include "design/accuracy/loss.h"
#include "solver/assignment/splitting.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/simple_bounds.h"

namespace leakbound {
namespace {

/// A source whose useful values are pooled wherever they have the same P(S|y).
///
/// When every change costs the same, this loses nothing. Merging the outputs of one pool raises
/// neither the loss nor a convex criterion, and a pool's output can be shared out among its values
/// again with the same lifts for each.
class PooledValues {
 public:
  explicit PooledValues(const NumberedCounts& numbered);

  [[nodiscard]] const Source& source() const { return source_; }
  /// For each input of source(), the pool that it belongs to.
  [[nodiscard]] const std::vector<std::uint32_t>& pool_of() const { return pool_of_; }
  [[nodiscard]] std::size_t pools() const { return values_.size(); }

  /// The mixture over useful values that has the loss and the lifts of one over pools.
  [[nodiscard]] Mixture unpooled(const Mixture& mixture) const;

 private:
  const NumberedCounts* numbered_;
  Source source_;
  std::vector<std::uint32_t> pool_of_;
  /// For each input of source(), the inputs that it stands for and their masses.
  std::vector<Sparse> members_;
  /// For each pool, its values and their shares of it.
  std::vector<Sparse> values_;
};

// For each useful value, a vector that equal posteriors share.
std::vector<Sparse> posteriors_of(const NumberedCounts& numbered) {
  if (!numbered.observed()) {
    return numbered.source.lifts;
  }
  // Masses are rounded, so equal ratios agree only in their leading bits.
  constexpr double kDropLastBits = 0x1p8 + 1;
  std::vector<Sparse> posteriors(numbered.useful_values.size());
  for (std::size_t x = 0; x < numbered.source.inputs(); ++x) {
    posteriors[numbered.useful_of[x]].push_back({numbered.secret_of[x], numbered.source.mass[x]});
  }
  for (auto& posterior : posteriors) {
    posterior = normalised(std::move(posterior));
    for (auto& [s, chance] : posterior) {
      const double spread = chance * kDropLastBits;
      chance = spread - (spread - chance);
    }
  }
  return posteriors;
}

// Gives each of a pool's values its share of what arrives, with the posterior of the whole. To
// give each a share of every input would do that too, but would make the kernel dense.
void share_out(const Source& source, const Sparse& arriving, const Sparse& values,
               std::vector<Sparse>& leaving) {
  if (arriving.empty()) {
    return;
  }
  std::vector<double> sizes;
  for (const auto& value : values) {
    sizes.push_back(value.value);
  }
  const Mixture parts = split_alike(source, arriving, sizes);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    for (const auto& [input, mass] : parts[k]) {
      leaving[input].push_back({values[k].index, mass});
    }
  }
}

PooledValues::PooledValues(const NumberedCounts& numbered) : numbered_(&numbered) {
  std::map<Sparse, std::uint32_t> pools;
  std::vector<std::uint32_t> pool_of_value;
  for (auto& posterior : posteriors_of(numbered)) {
    const auto y = static_cast<std::uint32_t>(pool_of_value.size());
    pool_of_value.push_back(pools.emplace(std::move(posterior), pools.size()).first->second);
    values_.resize(pools.size());
    values_[pool_of_value.back()].push_back({y, numbered.useful_counts[y]});
  }
  for (auto& values : values_) {
    values = normalised(std::move(values));
  }

  source_.secret_prior = numbered.source.secret_prior;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> inputs;
  for (std::uint32_t x = 0; x < numbered.source.inputs(); ++x) {
    const std::uint32_t pool = pool_of_value[numbered.useful_of[x]];
    const auto [input, is_new] = inputs.emplace(
        std::pair(pool, numbered.observed() ? numbered.secret_of[x] : 0), inputs.size());
    if (is_new) {
      pool_of_.push_back(pool);
      source_.lifts.push_back(numbered.source.lifts[x]);
      members_.emplace_back();
    }
    members_[input->second].push_back({x, numbered.source.mass[x]});
  }
  for (const auto& members : members_) {
    source_.mass.push_back(sum(members));
  }
}

Mixture PooledValues::unpooled(const Mixture& mixture) const {
  Mixture result(numbered_->useful_values.size());
  // For each pooled input, the masses that it sends to the values of other pools.
  std::vector<Sparse> leaving(source_.inputs());
  for (std::uint32_t pool = 0; pool < mixture.size(); ++pool) {
    Sparse arriving;
    for (const auto& [input, mass] : mixture[pool]) {
      if (pool_of_[input] != pool) {
        arriving.push_back({input, mass});
        continue;
      }
      for (const auto& entry : scaled(members_[input], mass / source_.mass[input])) {
        result[numbered_->useful_of[entry.index]].push_back(entry);
      }
    }
    share_out(source_, arriving, values_[pool], leaving);
  }
  for (std::size_t input = 0; input < leaving.size(); ++input) {
    if (leaving[input].empty()) {
      continue;
    }
    std::vector<double> sizes;
    for (const auto& entry : leaving[input]) {
      sizes.push_back(entry.value);
    }
    const Mixture parts = cut_in_proportion(
        scaled(members_[input], sum(leaving[input]) / source_.mass[input]), sizes);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Sparse& output = result[leaving[input][i].index];
      output.insert(output.end(), parts[i].begin(), parts[i].end());
    }
  }
  for (auto& output : result) {
    output = compacted(std::move(output));
  }
  return result;
}

constexpr double kAccuracyWork = 2e10;

void require_solvable(const Source& source, std::size_t values) {
  const auto refuse = [&](const std::string& what, std::size_t limit) {
    throw InputError(fmt::format(
        "{}, and for accuracy the limit is {}; bin numbers into ranges, merge rare values or name "
        "fewer columns",
        what, limit));
  };
  if (source.inputs() * values > kMostAccuracyMoves) {
    refuse(fmt::format("the table's {} distinct useful values allow {} moves", values,
                       source.inputs() * values),
           kMostAccuracyMoves);
  }
  if (source.secrets() * values > kMostAccuracyLifts) {
    refuse(fmt::format("the table's {} distinct useful values and {} secret values make {} pairs",
                       values, source.secrets(), source.secrets() * values),
           kMostAccuracyLifts);
  }
}

AccuracySearch search_pooled(const Plan& plan, Certifier& certifier, Budget& budget) {
  const Problem& problem = plan.problem;
  const PooledValues pooled(plan.numbered);
  require_solvable(pooled.source(), pooled.pools());
  std::vector<double> pool_mass(problem.keep_distribution ? pooled.pools() : 0);
  for (std::size_t x = 0; problem.keep_distribution && x < pooled.source().inputs(); ++x) {
    pool_mass[pooled.pool_of()[x]] += pooled.source().mass[x];
  }
  const auto costs = zero_one_costs(pooled.pool_of(), pooled.pools());
  const auto expand = [&](const Mixture& mixture) { return pooled.unpooled(mixture); };
  return {search_accuracy({pooled.source(), *costs, pool_mass, expand, &plan.trail.moves},
                          problem.criterion, certifier, budget)
              .lower_bound};
}

AccuracySearch search_values(const Plan& plan, const MoveCosts& costs, Certifier& certifier,
                             Budget& budget) {
  const Problem& problem = plan.problem;
  const Source& source = plan.numbered.source;
  require_solvable(source, costs.outputs());
  const std::size_t cap = problem.criterion.max_outputs.value_or(costs.outputs());
  const bool capped = cap < costs.outputs();
  // Without the cap the problem is a relaxation, whose optimum may happen to meet it.
  Budget uncapped(budget.control(), budget.left() / (capped ? 2 : 1));
  AccuracySearch search =
      search_accuracy({source, costs, certifier.demands().output_mass,
                       [](const Mixture& same) { return same; }, &plan.trail.moves},
                      problem.criterion, certifier, uncapped);
  budget.spend(uncapped.spent());
  if (capped && certifier.loss() - search.lower_bound > certifier.closed_gap()) {
    search.lower_bound =
        std::max(search.lower_bound,
                 search_capped(source, costs, problem.criterion, cap, certifier, budget));
  }
  return search;
}

}  // namespace

Mixture cheapest_mixture(const NumberedCounts& numbered, const MoveCosts& costs) {
  Mixture mixture(costs.outputs());
  std::vector<double> row(costs.outputs());
  for (std::uint32_t x = 0; x < numbered.source.inputs(); ++x) {
    std::size_t v = numbered.useful_of[x];
    if (costs.of({x, numbered.useful_of[x]}) > 0) {
      costs.fill(x, row);
      const auto cheapest = std::min_element(row.begin(), row.end());
      v = *cheapest < row[v] ? cheapest - row.begin() : v;
    }
    mixture[v].push_back({x, numbered.source.mass[x]});
  }
  return mixture;
}

Finding find_most_accurate(const Plan& plan) {
  const Problem& problem = plan.problem;
  const NumberedCounts& numbered = plan.numbered;
  const auto costs = loss_costs(problem, numbered);
  Certifier certifier(plan, *costs);
  const auto finding = [&](double least_loss, const char* bound_source) -> Finding {
    const Bound information = simple_bound(numbered.source, region_of(problem.criterion, 0));
    return {.mechanism = certifier.best().value(),
            .most_bits = bits_kept(numbered.source, information.uncertainty),
            .loss = certifier.loss(),
            .least_loss = least_loss,
            .closed_gap = std::max(certifier.closed_gap(), kOptimalGap),
            .bound_source = bound_source};
  };
  const Mixture cheapest = cheapest_mixture(numbered, *costs);
  const char* const cheapest_source = "each value's cheapest move";
  if (certifier.offer(cheapest)) {
    return finding(certifier.loss(), cheapest_source);
  }

  const double work = kAccuracyWork * plan.control.effort();
  Budget budget(plan.control, work);
  // Merging outputs can raise "weighted-l1", which is the criterion that has a cap.
  const bool poolable = problem.loss.kind == LossKind::kChanged && problem.useful.size() == 1 &&
                        !problem.criterion.max_outputs;
  const AccuracySearch search = poolable ? search_pooled(plan, certifier, budget)
                                         : search_values(plan, *costs, certifier, budget);
  if (!certifier.best()) {
    if (budget.exhausted() && search.lower_bound < kForbidden) {
      throw Error(
          "the search ended before it found any mechanism that uses only the allowed moves; give "
          "it more time or effort, or allow more moves");
    }
    Budget explaining(plan.control, work);
    throw ConflictingDemands(explain_conflict(problem, numbered, *costs, search, explaining));
  }

  const double floor = expected_cost(*costs, cheapest) * (1 - 1e-10);
  return finding(
      std::max(search.lower_bound, floor),
      search.lower_bound > floor ? "dual multipliers priced over every move" : cheapest_source);
}

double least_possible_loss(const Problem& problem, const NumberedCounts& numbered) {
  const auto costs = loss_costs(problem, numbered);
  const double cheapest = expected_cost(*costs, cheapest_mixture(numbered, *costs));
  if (!problem.keep_distribution || problem.loss.kind != LossKind::kCosts) {
    return cheapest;
  }
  // What is left is a transport problem, which is the same program for a constant secret.
  Source source;
  source.secret_prior = {1};
  source.mass = numbered.source.mass;
  source.lifts.assign(source.inputs(), {{0, 1}});
  require_solvable(source, costs->outputs());
  const Demands demands{Regions{}, useful_distribution(numbered)};
  Control control;
  Budget budget(control, kAccuracyWork);
  const Placement placement = place_all(source, demands, *costs, budget);
  if (placement.impossible) {
    throw InputError(
        "the allowed moves cannot keep the distribution at any epsilon; allow more moves in the "
        "cost table, or stop keeping the distribution");
  }
  if (!placement.mixture) {
    return cheapest;
  }
  AssignmentProgram program(source, demands, *placement.mixture);
  const auto result =
      program.minimise(*costs, {.typical_cost = typical_cost(*costs, source.inputs())}, budget);
  return std::max(cheapest, result.lower_bound);
}

}  // namespace leakbound
