#include "solver/master/soft_master.h"

#include <algorithm>
#include <set>

#include "solver/polytope/boxed_simplex.h"
#include "solver/pricers/polish.h"

namespace leakbound {
namespace {

constexpr int kScalingSteps = 60;
constexpr double kMomentum = 0.7;
constexpr std::size_t kColumnsPerInput = 6;

// The slope of H(T|u) toward input x, up to a constant, where the output has these `targets`.
double entropy_slope(const Source& source, const Sparse& targets, Entry input) {
  if (!source.has_target()) {
    return -std::log(input.value);
  }
  double slope = 0;
  for (const auto& [t, chance] : source.targets[input.index]) {
    const auto held = std::lower_bound(targets.begin(), targets.end(), Entry{t, 0});
    slope -= held != targets.end() && held->index == t ? chance * std::log(held->value) : 0;
  }
  return slope;
}

// The old vertex was the best under the tangent to its reduced cost. The best now has the same
// constraints tight, unless one of its inputs runs out on the way.
Sparse moved_vertex(const Source& source, const Region& region, const Prices& prices,
                    const Sparse& vertex, double& work) {
  Source support = restricted(source, vertex);
  support.targets.clear();
  const Polytope polytope(support, region);
  const Sparse targets = targets_of(source, vertex);
  std::vector<double> cost(polytope.stride);
  for (std::size_t k = 0; k < vertex.size(); ++k) {
    cost[k] = (entropy_slope(source, targets, vertex[k]) - prices.inputs[vertex[k].index]) *
              polytope.input_scale[k];
  }
  BoxedSimplex simplex(polytope);
  simplex.minimise(cost, polytope.lower, polytope.upper, HUGE_VAL);
  Sparse moved = simplex.solved() ? simplex.posterior() : Sparse{};
  work += simplex.take_work() + 1000 * static_cast<double>(source.secrets());
  for (Entry& entry : moved) {
    entry.index = vertex[entry.index].index;
  }
  return moved;
}

}  // namespace

SoftMaster::SoftMaster(const Source& source, const Region& region, const Mixture& start)
    : source_(source), region_(region), prices_{std::vector<double>(source.inputs())} {
  // Each input starts at the uncertainty that it now suffers.
  for (const Sparse& output : start) {
    add(normalised(output));
    const double nats = uncertainty(source, output);
    for (const auto& [x, mass] : output) {
      prices_.inputs[x] += nats * mass / source.mass[x];
    }
  }
  prices_.leakage =
      region.is_per_output() ? 0 : std::max(0.05 * uncertainty(source, start) / region.level, 0.5);
}

void SoftMaster::add(const Sparse& posterior) {
  if (keys_.insert(key_of(posterior)).second) {
    const double divergence =
        region_.is_per_output()
            ? 0
            : region_.divergence_of(lifts_of(source_, posterior), source_.secret_prior);
    columns_.push_back(
        {posterior, uncertainty(source_, posterior), divergence, capacity_of(source_, posterior)});
  }
}

// One step of iterative scaling, with momentum.
void SoftMaster::scale_once(double temperature, std::vector<double>& velocity) {
  std::vector<double> used(source_.inputs());
  double leakage = 0;
  double leakage_square = 0;
  for (Column& column : columns_) {
    const double cost = column.uncertainty + prices_.leakage * column.divergence -
                        dot(column.posterior, prices_.inputs);
    column.use = std::exp(std::clamp(-cost / temperature, -200.0, 200.0));
    const double weight = column.use * column.capacity;
    for (const auto& [x, share] : column.posterior) {
      used[x] += weight * share;
    }
    leakage += weight * column.divergence;
    leakage_square += weight * column.divergence * column.divergence;
  }
  double total = 0;
  for (std::size_t x = 0; x < used.size(); ++x) {
    const double step = std::clamp(std::log(source_.mass[x] / used[x]), -20.0, 20.0);
    velocity[x] = temperature * step + (step * velocity[x] > 0 ? kMomentum * velocity[x] : 0);
    prices_.inputs[x] += velocity[x];
    total += used[x];
  }
  if (leakage > 0) {
    const double excess = std::clamp(std::log(leakage / total / region_.level), -2.0, 2.0);
    const double typical = std::max(leakage_square / leakage, region_.level);
    prices_.leakage =
        std::max(prices_.leakage + temperature * excess / typical / 2, prices_.leakage / 2);
  }
}

void SoftMaster::balance(double temperature, Budget& budget) {
  std::vector<double> velocity(source_.inputs());

  for (int step = 0; step < kScalingSteps; ++step) {
    scale_once(temperature, velocity);
  }

  for (const Column& column : columns_) {
    budget.spend(kScalingSteps * (20 + 1.5 * static_cast<double>(column.posterior.size())));
  }
  std::stable_sort(columns_.begin(), columns_.end(),
                   [](const Column& a, const Column& b) { return a.use > b.use; });
  const std::size_t kept = kColumnsPerInput * source_.inputs();
  // An input keeps its price only while some posterior holds it.
  std::vector<bool> is_held(source_.inputs());
  std::size_t rank = 0;
  std::erase_if(columns_, [&](const Column& column) {
    bool is_needed = rank++ < kept;
    for (const Entry& entry : column.posterior) {
      is_needed = is_needed || !is_held[entry.index];
      is_held[entry.index] = true;
    }
    return !is_needed && keys_.erase(key_of(column.posterior)) > 0;
  });
}

Prices SoftMaster::prices(double temperature) const {
  Prices prices = prices_;
  for (double& price : prices.inputs) {
    price += 2 * temperature;
  }
  return prices;
}

Mixture SoftMaster::leaders() const {
  std::vector<std::pair<double, std::size_t>> leader(source_.inputs());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (const auto& [x, share] : columns_[j].posterior) {
      leader[x] = std::max(leader[x], {columns_[j].use * columns_[j].capacity * share, j});
    }
  }
  std::set<std::size_t> chosen;
  for (const auto& [mass, j] : leader) {
    chosen.insert(j);
  }
  Mixture leaders;
  for (const std::size_t j : chosen) {
    leaders.push_back(columns_[j].posterior);
  }
  return leaders;
}

Mixture SoftMaster::posteriors() const {
  Mixture all;
  for (const Column& column : columns_) {
    all.push_back(column.posterior);
  }
  return all;
}

Mixture moved_basis(const Source& source, const Regions& regions, const Footing& footing,
                    Budget& budget) {
  Mixture moved;
  for (const Sparse& posterior : footing.basis) {
    double work = 0;
    Sparse next;
    if (regions.aimed.several) {
      next = posterior;
    } else if (regions.aimed.is_polytope()) {
      next = moved_vertex(source, regions.aimed, footing.prices, posterior, work);
    } else if (auto polished = polish(source, regions, footing.prices, posterior, work)) {
      next = std::move(polished->candidate.posterior);
    }
    if (!next.empty() && regions.accepted.allows(lifts_of(source, next), source.secret_prior)) {
      moved.push_back(std::move(next));
    }
    budget.spend(work);
    if (budget.exhausted()) {
      break;
    }
  }
  return moved;
}

}  // namespace leakbound
