#include "solver/priority/priority_pricer.h"

#include <algorithm>
#include <array>

#include "solver/pricers/map_pricers.h"
#include "solver/pricers/smooth_search.h"
#include "solver/search/branching.h"

namespace leakbound {
namespace {

using Vector = std::vector<double>;

// A share that shrinks by more than this factor is gone.
constexpr double kVanished = 1e-9;

// Inner products are weighted by the posterior, so that small shares move little.
double inner(const Sparse& posterior, const Vector& a, const Vector& b) {
  double total = 0;
  for (std::size_t i = 0; i < posterior.size(); ++i) {
    total += posterior[i].value * a[i] * b[i];
  }
  return total;
}

void remove_along(const Sparse& posterior, const std::vector<Vector>& directions, Vector& vector) {
  for (const Vector& direction : directions) {
    const double along =
        inner(posterior, vector, direction) / inner(posterior, direction, direction);
    for (std::size_t i = 0; i < vector.size(); ++i) {
      vector[i] -= along * direction[i];
    }
  }
}

// Multiplying the shares by factors that are orthogonal to all of these gives each secret value the
// lift of its own S2.
std::vector<Vector> untying_directions(const PrioritySource& source, const Sparse& posterior,
                                       double& work) {
  const auto secrets = static_cast<double>(source.whole.secrets());
  work += 500 + static_cast<double>(posterior.size()) * (100 + 2 * secrets * secrets);
  std::vector<Vector> conditions(source.whole.secrets(), Vector(posterior.size()));
  for (std::size_t i = 0; i < posterior.size(); ++i) {
    const Vector own = lifts_of(source.whole, {posterior[i]});
    const Vector of_second = lifts_of(source.second, {posterior[i]});
    for (std::size_t s = 0; s < own.size(); ++s) {
      conditions[s][i] = own[s] - of_second[source.parts.second_of[s]];
    }
  }
  std::vector<Vector> directions;
  for (Vector& condition : conditions) {
    const double before = inner(posterior, condition, condition);
    remove_along(posterior, directions, condition);
    // The conditions depend on each other, and what is left of a dependent one is rounding.
    if (inner(posterior, condition, condition) > 1e-20 * (1 + before)) {
      directions.push_back(std::move(condition));
    }
  }
  return directions;
}

// Minus the slope of the reduced cost in each share, but for a constant.
Vector downhill(const Source& source, const Prices& prices, const Sparse& posterior) {
  const Sparse targets = targets_of(source, posterior);
  const Vector lifts = lifts_of(source, posterior);
  Vector slopes;
  slopes.reserve(posterior.size());
  for (const Entry& input : posterior) {
    double& slope = slopes.emplace_back(prices.inputs[input.index]);
    for (const auto& [t, chance] : targets_of(source, {{input.index, 1}})) {
      const auto held = std::lower_bound(targets.begin(), targets.end(), Entry{t, 0});
      slope += held == targets.end() ? 0 : chance * std::log(held->value);
    }
    for (const auto& [s, lift] : source.lifts[input.index]) {
      slope -= prices.leakage * source.secret_prior[s] * lift * std::log(lifts[s]);
    }
  }
  return slopes;
}

Sparse moved(Sparse posterior, const Vector& move, double length) {
  for (std::size_t i = 0; i < posterior.size(); ++i) {
    const double factor = 1 + length * move[i];
    posterior[i].value *= factor > kVanished ? factor : 0;
  }
  return normalised(compacted(std::move(posterior)));
}

// A tie is a posterior that says nothing about S1 beyond what it says about S2. Ties form a linear
// space, which a smooth search can approach but hardly move along. Both functions add to `work`.

/// A tie near this posterior, on some of the same inputs. Empty when there is none.
Sparse nearest_tie(const PrioritySource& source, Sparse posterior, double& work) {
  for (std::size_t before = 0; !posterior.empty() && posterior.size() != before;) {
    before = posterior.size();
    Vector move(before, 1);
    remove_along(posterior, untying_directions(source, posterior, work), move);
    for (double& factor : move) {
      factor -= 1;
    }
    posterior = moved(std::move(posterior), move, 1);
  }
  return posterior;
}

/// Lowers the reduced cost of a tie by steps that keep it one.
Sparse descended_tie(const PrioritySource& source, const Region& region, const Prices& prices,
                     Sparse tie, double& work) {
  constexpr int kMostSteps = 20;
  constexpr int kMostHalvings = 20;
  double cost = reduced_cost(source.whole, region, prices, tie);
  for (int step = 0; step < kMostSteps; ++step) {
    std::vector<Vector> fixed = untying_directions(source, tie, work);
    fixed.emplace_back(tie.size(), 1);
    Vector move = downhill(source.whole, prices, tie);
    remove_along(tie, fixed, move);
    const double steepest = -*std::ranges::min_element(move);
    const double before = cost;
    const Sparse from = tie;
    for (int halving = 0; steepest > 1e-6 && halving < kMostHalvings; ++halving) {
      Sparse next = moved(from, move, std::ldexp(1 / steepest, -halving));
      const double next_cost = reduced_cost(source.whole, region, prices, next);
      work += 300 + 30 * static_cast<double>(next.size() + source.whole.secrets());
      if (next_cost < cost) {
        cost = next_cost;
        tie = std::move(next);
      } else if (cost < before) {
        break;
      }
    }
    if (before - cost < kWorthAdding) {
      break;
    }
  }
  return tie;
}

/// The priority's row follows that of the mean.
PriorityPrices with_imbalance(const Prices& prices) { return {prices, prices.limits.back()}; }

class PriorityPricer : public Pricer {
 public:
  PriorityPricer(const PrioritySource& source, const Regions& regions, unsigned threads)
      : source_(source),
        aimed_(regions.aimed),
        folded_(fold(source, aimed_, {{std::vector<double>(source.whole.inputs())}})),
        smooth_(folded_.source, regions, threads) {
    if (has_map_structure(source.whole)) {
      maps_ = std::make_unique<MapSearch>(source.whole, aimed_, threads);
    }
  }

  Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) override {
    const PriorityPrices now = with_imbalance(prices);
    PriorityPrices followed = now;
    if (source_.is_nested()) {
      // The price of imbalance then grows without end, and a search that follows it can hardly
      // move.
      constexpr std::array kCeilings{4.0, 30.0, 300.0, HUGE_VAL};
      followed.imbalance =
          std::min(now.imbalance, (1 + prices.leakage) * kCeilings[rounds_++ % kCeilings.size()]);
    }
    folded_ = fold(source_, aimed_, followed);
    budget.spend(300 * static_cast<double>(source_.whole.inputs()));
    Offer offer = smooth_.price(folded_.prices, starts, stalls, budget);
    if (source_.is_nested()) {
      add_ties(prices, starts, offer, budget);
    }
    if (maps_) {
      // A new map leaves the imbalance as it was, so the plain search is right but for a constant.
      // Raising every price by more than that keeps it from discarding what would gain.
      Prices raised = prices;
      for (double& input : raised.inputs) {
        input -= now.imbalance * std::log(std::ranges::min(source_.second.secret_prior));
      }
      std::ranges::move(maps_->price(raised, starts, stalls, budget).candidates,
                        std::back_inserter(offer.candidates));
    }
    for (Candidate& found : offer.candidates) {
      found.reduced_cost = reduced_cost(source_, aimed_, now, found.posterior);
    }
    return offer;
  }

 private:
  /// Adds the ties near each start and each candidate.
  void add_ties(const Prices& prices, Mixture starts, Offer& offer, Budget& budget) const {
    for (const Candidate& candidate : offer.candidates) {
      starts.push_back(candidate.posterior);
    }
    const double allowed = budget.left() * kShareForOneRound;
    double work = 0;
    for (std::size_t i = 0; i < starts.size() && work < allowed && !budget.exhausted(); ++i) {
      if (Sparse tie = nearest_tie(source_, starts[i], work); !tie.empty()) {
        offer.candidates.push_back({descended_tie(source_, aimed_, prices, std::move(tie), work)});
      }
    }
    budget.spend(work);
  }

  const PrioritySource& source_;
  Region aimed_;
  Folded folded_;  // Folded again in each round. The smooth search points into it.
  SmoothSearch smooth_;
  std::unique_ptr<MapSearch> maps_;
  std::size_t rounds_ = 0;
};

}  // namespace

std::unique_ptr<Pricer> priority_pricer(const PrioritySource& source, const Regions& regions,
                                        unsigned threads) {
  return std::make_unique<PriorityPricer>(source, regions, threads);
}

// The priority's row has a right-hand side of zero, so its price adds nothing to the dual value.
Bound bound_with_priority(const PrioritySource& source, const Region& stated, const Prices& prices,
                          Budget& budget, Mixture& hints) {
  const PriorityPrices now = with_imbalance(prices);
  const Folded folded = fold(source, stated, now);
  Branching proof = bound_by_branching(folded.source, folded.region, folded.prices, false, budget);
  hints = std::move(proof.hints);
  if (!(proof.uncertainty > 0)) {
    return {};
  }
  constexpr double kRounding = 1e-12;
  const double discount =
      dual_value(folded.source, folded.region, folded.prices) - proof.uncertainty + kRounding;
  return {dual_value(source.whole, stated, now.plain) - discount / folded.scale,
          "branch and bound on the dual prices"};
}

}  // namespace leakbound
