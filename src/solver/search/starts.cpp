#include "solver/search/starts.h"

#include <algorithm>
#include <numeric>

#include "solver/core/maps.h"
#include "solver/core/pricer.h"
#include "solver/polytope/boxed_simplex.h"

namespace leakbound {
namespace {

// Costs in the choice of each output, in nats. They affect only how good the start is.
constexpr double kLeadBonus = 10;
constexpr double kSteering = 8;

bool is_safe(const Source& source, const Regions& regions, const Sparse& output) {
  const std::vector<double> lifts = lifts_of(source, output);
  // Under a bound on the mean, no output may be above it, or the start could be infeasible.
  return regions.accepted.is_per_output()
             ? regions.accepted.allows(lifts, source.secret_prior)
             : (regions.aimed.several ? regions.accepted : regions.aimed)
                   .allows_alone(lifts, source.secret_prior);
}

// Adds what the greedy steps left over. Rounding errors gather there, so it may need diluting with
// a share of the whole table.
Mixture completed(const Source& source, const Regions& regions, Mixture mixture,
                  const Sparse& rest) {
  if (rest.empty()) {
    return mixture;
  }
  const Sparse whole = to_sparse(source.mass);
  for (const double share : {0.0, 1e-6, 1e-4, 1e-2, 1.0}) {
    Sparse last = added(rest, scaled(whole, share));
    if (is_safe(source, regions, last)) {
      mixture.push_back(std::move(last));
      for (auto& output : mixture) {
        output = scaled(std::move(output), 1 / (1 + share));
      }
      return mixture;
    }
  }
  return {whole};
}

// Removes outputs one at a time. What remains is kept inside the box, so that it could be released
// as one output, and so a next step is always possible.
class Peeler {
 public:
  Peeler(const Source& source, const Region& box)
      : source_(source),
        box_(box),
        polytope_(source, box),
        simplex_(polytope_),
        rest_(source.mass),
        cost_(polytope_.stride),
        lower_(polytope_.lower),
        upper_(polytope_.upper) {}

  /// The posterior of the next output, or nothing when rounding errors have got in the way.
  Sparse choose(Budget& budget) {
    const Sparse rest = to_sparse(rest_);
    if (rest.empty()) {
      return {};
    }
    rest_mass_ = sum(rest);
    rest_lifts_ = lifts_of(source_, rest);
    steer();
    // Preferring the inputs with most mass left keeps the choice wide until the end.
    for (std::size_t x = 0; x < source_.inputs(); ++x) {
      cost_[x] = rest_[x] > 0 ? -std::log(rest_[x]) * polytope_.input_scale[x] : 0;
      upper_[x] = rest_[x] > 0 ? polytope_.upper[x] : 0;
    }
    const std::size_t heaviest = std::max_element(rest_.begin(), rest_.end()) - rest_.begin();
    // And giving one input a large share keeps the entropy low.
    cost_[heaviest] -= kLeadBonus * polytope_.input_scale[heaviest];
    for (int attempt = 0; attempt < 2 && (attempt == 0 || !simplex_.solved()); ++attempt) {
      simplex_.minimise(cost_, lower_, upper_, 1e3);
    }
    budget.spend(simplex_.take_work());
    Sparse posterior = simplex_.solved() ? simplex_.posterior() : Sparse{};
    std::erase_if(posterior, [&](const Entry& entry) { return rest_[entry.index] == 0; });
    return posterior;
  }

  /// Removes as much of `posterior` as can go, and returns those masses.
  Sparse remove(Sparse posterior) {
    constexpr double kUsedUp = 1e-12;
    double weight = rest_mass_;
    for (const auto& [x, share] : posterior) {
      weight = std::min(weight, rest_[x] / share);
    }
    const std::vector<double> lifts = lifts_of(source_, posterior);
    for (std::size_t s = 0; s < lifts.size() && !box_.is_point(); ++s) {
      const double end = lifts[s] < rest_lifts_[s] ? box_.highest : box_.lowest;
      if (std::abs(lifts[s] - rest_lifts_[s]) > 1e-12) {
        weight =
            std::min(weight, rest_mass_ * std::max((end - rest_lifts_[s]) / (end - lifts[s]), 0.0));
      }
    }
    for (const auto& [x, share] : posterior) {
      rest_[x] -= weight * share;
      rest_[x] = rest_[x] > kUsedUp * source_.mass[x] ? rest_[x] : 0;
    }
    return compacted(scaled(std::move(posterior), weight));
  }

  [[nodiscard]] Sparse rest() const { return to_sparse(rest_); }

 private:
  // Where the rest has drifted toward one side of the box, the output is paid to pull it
  // back, and past halfway may not push it further.
  void steer() {
    for (std::size_t s = 0; s < source_.secrets() && !box_.is_point(); ++s) {
      const auto [least, most] = box_.lift_range(source_.secret_prior[s]);
      const double lift = rest_lifts_[s];
      const double drift = lift > 1 ? (lift - 1) / (most - 1) : (lift - 1) / (1 - least);
      // The row's value is the lift over its greatest.
      const std::size_t j = polytope_.first_row_variable() + 1 + s;
      lower_[j] = drift > 0.5 ? lift / most : polytope_.lower[j];
      upper_[j] = drift < -0.5 ? lift / most : polytope_.upper[j];
      cost_[j] = -kSteering * drift * source_.secret_prior[s] * most;
    }
  }

  const Source& source_;
  Region box_;
  Polytope polytope_;
  BoxedSimplex simplex_;
  std::vector<double> rest_;
  double rest_mass_ = 1;
  std::vector<double> rest_lifts_;
  std::vector<double> cost_;
  std::vector<double> lower_;
  std::vector<double> upper_;
};

Mixture peeled(const Source& source, const Regions& regions, const Region& box, Budget& budget) {
  Source untargeted = source;
  untargeted.targets.clear();
  Peeler peeler(untargeted, box);
  Mixture mixture;
  while (mixture.size() < 2 * source.inputs() + source.secrets() && !budget.exhausted()) {
    Sparse posterior = peeler.choose(budget);
    Sparse output = !posterior.empty() && is_safe(source, regions, posterior)
                        ? peeler.remove(std::move(posterior))
                        : Sparse{};
    if (output.empty()) {
      break;
    }
    mixture.push_back(std::move(output));
  }
  return completed(source, regions, std::move(mixture), peeler.rest());
}

// The inputs that must stay together: with map structure, those of one target value.
std::vector<Sparse> units_of(const Source& block) {
  if (!has_map_structure(block)) {
    return identity_mixture(block);
  }
  std::vector<Sparse> units;
  for (const auto& inputs : inputs_by_target(block)) {
    units.emplace_back();
    for (const std::uint32_t x : inputs) {
      units.back().push_back({x, block.mass[x]});
    }
  }
  return units;
}

// The share of each unit that goes to the first half. Similar units are dealt alternately, and a
// linear program makes the least change that balances the secret; it splits about |S| of them.
std::optional<std::vector<double>> first_shares(const Source& units) {
  // A unit this heavy would tilt whichever half it joined, so it is shared equally.
  const double heavy = std::max(0.01, 3 / static_cast<double>(units.inputs()));
  const Polytope polytope(units, Region::point());
  std::vector<std::uint32_t> order(units.inputs());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return units.lifts[a] < units.lifts[b]; });
  std::vector<double> cost(polytope.stride);
  std::vector<double> lower = polytope.lower;
  std::vector<double> upper = polytope.upper;
  SearchRandom random(units.inputs());
  double side = 1;
  for (const std::uint32_t x : order) {
    const double half = units.mass[x] / polytope.input_scale[x];
    lower[x] = units.mass[x] > heavy ? half : 0;
    upper[x] = 2 * half - lower[x];
    side = -side;
    cost[x] = side * (0.5 + random.uniform()) * polytope.input_scale[x];
  }
  BoxedSimplex simplex(polytope);
  simplex.minimise(cost, lower, upper, 1e3);
  if (!simplex.solved()) {
    return std::nullopt;
  }
  simplex.refine();
  std::vector<double> shares;
  for (std::size_t x = 0; x < units.inputs(); ++x) {
    const double share = simplex.point()[x] / (lower[x] + upper[x]);
    shares.push_back(std::abs(share - 0.5) < 0.5 - 1e-13 ? share : share > 0.5 ? 1 : 0);
  }
  return shares;
}

}  // namespace

Mixture greedy_start(const Source& source, const Regions& regions, Budget& budget) {
  if (has_map_structure(source)) {
    return independent_maps(source, budget);
  }
  Mixture best;
  for (const Region& box : regions.aimed.inner_boxes()) {
    keep_better(source, best, peeled(source, regions, box, budget));
  }
  return best;
}

std::optional<std::array<Sparse, 2>> halve(const Source& source, const Sparse& part) {
  const Source block = restricted(source, part);
  const std::vector<Sparse> units = units_of(block);
  Source merged;
  merged.secret_prior = source.secret_prior;
  for (const Sparse& unit : units) {
    merged.mass.push_back(sum(unit));
    merged.lifts.push_back(to_sparse(lifts_of(block, unit)));
  }
  const auto shares = first_shares(merged);
  if (!shares) {
    return std::nullopt;
  }
  std::array<Sparse, 2> halves;
  for (std::size_t k = 0; k < units.size(); ++k) {
    for (const Entry& member : units[k]) {
      const auto [x, mass] = part[member.index];
      halves[0].push_back({x, mass * (*shares)[k]});
      halves[1].push_back({x, mass * (1 - (*shares)[k])});
    }
  }
  for (Sparse& half : halves) {
    half = compacted(std::move(half));
    if (half.size() * 5 > part.size() * 4) {
      return std::nullopt;
    }
  }
  return halves;
}

}  // namespace leakbound
