#include "solver/priority/ties.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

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

}  // namespace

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

}  // namespace leakbound
