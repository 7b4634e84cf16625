#include "solver/pricers/linear_pricer.h"

#include <algorithm>
#include <memory>

#include "solver/polytope/boxed_simplex.h"

namespace leakbound {

CheapestPosterior cheapest_in_region(const MasterProblem& problem) {
  struct State {
    explicit State(Polytope built) : polytope(std::move(built)), simplex(polytope) {}
    Polytope polytope;
    BoxedSimplex simplex;
  };
  Source untargeted = problem.source;
  untargeted.targets.clear();
  return [per_value = problem.first_limit(1),
          state = std::make_shared<State>(
              Polytope(untargeted, problem.region, Polytope::Fit::kInside))](
             const std::vector<double>& costs, const Prices& prices, std::uint32_t value,
             Budget& budget) -> std::optional<Sparse> {
    const Polytope& polytope = state->polytope;
    const std::vector<double> cost = polytope.costs_of(costs, prices, value * per_value);
    for (int attempt = 0; attempt < 2 && (attempt == 0 || !state->simplex.solved()); ++attempt) {
      state->simplex.minimise(cost, polytope.lower, polytope.upper, 1e9);
    }
    budget.spend(state->simplex.take_work() + static_cast<double>(polytope.matrix.size()) / 4 +
                 3000);
    return state->simplex.solved() ? std::optional(state->simplex.posterior()) : std::nullopt;
  };
}

std::vector<double> entropy_tangent(const Source& source, const Sparse& output,
                                    std::vector<double> added) {
  for (const auto& [t, chance] : normalised(targets_of(source, output))) {
    added[t] += chance;
  }
  std::ranges::transform(added, added.begin(), [](double chance) { return -std::log(chance); });
  if (!source.has_target()) {
    return added;
  }
  std::vector<double> costs;
  costs.reserve(source.inputs());
  for (const Sparse& targets : source.targets) {
    costs.push_back(dot(targets, added));
  }
  return costs;
}

LinearPricer::LinearPricer(MasterProblem problem, CheapestPosterior cheapest, Mixture seeds)
    : problem_(std::move(problem)),
      cheapest_(std::move(cheapest)),
      seeds_(std::move(seeds)),
      random_(problem_.source.inputs()),
      target_prior_(targets_of(problem_.source, to_sparse(problem_.source.mass))),
      steady_(problem_.source.inputs()) {}

std::optional<Candidate> LinearPricer::cheapest(std::vector<double> costs, const Prices& followed,
                                                std::uint32_t value, Budget& budget) const {
  std::ranges::transform(costs, followed.inputs, costs.begin(), std::minus());
  std::optional<Sparse> posterior = cheapest_(costs, followed, value, budget);
  if (!posterior || posterior->empty()) {
    return std::nullopt;
  }
  const double cost = problem_.reduced_cost(followed, *posterior, value);
  return Candidate{std::move(*posterior), cost, value};
}

std::vector<double> LinearPricer::shaken_tangent(const Sparse& output, double smoothing,
                                                 bool is_random) {
  const bool follows_prior = random_.uniform() < 0.5;
  std::vector<double> added(target_prior_.back().index + 1, 1);
  for (const auto& [t, prior] : target_prior_) {
    added[t] =
        smoothing * (follows_prior ? 2 * prior : 1) * (is_random ? 0.5 + random_.uniform() : 1);
  }
  return entropy_tangent(problem_.source, output, std::move(added));
}

// Entropy lies below each of its tangents, so the best posterior under one is no worse than the
// point where it touches.
std::optional<Candidate> LinearPricer::descend(Sparse start, const Prices& followed,
                                               Budget& budget) {
  constexpr int kMostSteps = 5;
  std::optional<Candidate> best;
  double smoothing = 0.5 * std::pow(0.004, random_.uniform());
  for (int step = 0; step < kMostSteps; ++step, smoothing /= 10) {
    budget.spend(15 * static_cast<double>(problem_.source.inputs() + target_prior_.back().index));
    auto next = cheapest(shaken_tangent(start, smoothing, step == 0), followed, 0, budget);
    if (!next || (best && next->reduced_cost > best->reduced_cost - 1e-6)) {
      break;
    }
    start = next->posterior;
    best = std::move(next);
  }
  return best;
}

Offer LinearPricer::price(const Prices& prices, const Mixture& starts, int /*stalls*/,
                          Budget& budget) {
  // A small problem has the time for several tries at each seed.
  constexpr std::size_t kFewestSeeds = 60;
  std::ranges::transform(steady_, prices.inputs, steady_.begin(),
                         [](double before, double now) { return std::lerp(before, now, 0.3); });
  Prices steady = prices;
  steady.inputs = steady_;
  Offer offer;
  const auto take = [&](std::optional<Candidate> found) {
    if (found) {
      found->reduced_cost = std::min(found->reduced_cost,
                                     problem_.reduced_cost(prices, found->posterior, found->value));
      offer.candidates.push_back(std::move(*found));
    }
  };
  Budget round = Budget::silent(budget.control(), budget.left() * kShareForOneRound);
  const std::size_t values = problem_.costs.size();
  for (std::size_t tried = 0; tried < values && !round.exhausted(); ++tried) {
    const auto value = static_cast<std::uint32_t>(turn_++ % values);
    take(cheapest(problem_.costs[value], prices, value, round));
    take(cheapest(problem_.costs[value], steady, value, round));
  }
  Mixture all = values == 0 ? starts : Mixture();
  for (std::size_t seed = 0; values == 0 && seed < std::max(seeds_.size(), kFewestSeeds); ++seed) {
    all.push_back(seeds_[turn_++ % seeds_.size()]);
  }
  for (std::size_t left = all.size(); left > 0 && !round.exhausted(); --left) {
    std::swap(all[random_.below(left)], all[left - 1]);
    take(descend(all[left - 1], left % 2 == 0 ? prices : steady, round));
  }
  budget.spend(round.spent());
  return offer;
}

}  // namespace leakbound
