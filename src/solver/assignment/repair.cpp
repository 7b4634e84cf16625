#include "solver/assignment/repair.h"

#include <algorithm>

#include "solver/assignment/salvage.h"
#include "solver/assignment/splitting.h"

namespace leakbound {
namespace {

// One step of a kernel's integer weights.
constexpr double kWeightStep = 0x1p-52;
// Moving this much probability between outputs still counts as keeping their distribution.
constexpr double kNegligibleMass = 2e-11;
// Dilution adds an entry for every input, and stops when the kernel has this many.
constexpr std::size_t kMostEntries = 2'000'000;

std::size_t entries_of(const Mixture& mixture) {
  std::size_t entries = 0;
  for (const auto& output : mixture) {
    entries += output.size();
  }
  return entries;
}

// The part of a per-output region that lies within `share` of its reach.
Region narrowed(Region region, double share) {
  region.lowest = 1 - share * (1 - region.lowest);
  region.highest = 1 + share * (region.highest - 1);
  region.level *= share;
  return region;
}

class Repairer {
 public:
  Repairer(const Repair& repair, Mixture& mixture)
      : repair_(repair), source_(repair.source), mixture_(mixture), entries_(entries_of(mixture)) {
    for (const auto& output : mixture) {
      mass_.push_back(sum(output));
    }
  }

  bool repair(std::uint32_t v) {
    if (mixture_[v].empty()) {
      return true;
    }
    const bool keeps = !repair_.demands.output_mass.empty();
    const Sparse everyone = to_sparse(source_.mass);
    const double share = diluting_share(v, everyone);
    const double dilution_cost = share * cost_of(everyone, v);
    if (!keeps || mass_[v] <= kNegligibleMass) {
      const auto [merge_cost, into] = cheapest_merge(v);
      if (dilution_cost == kForbidden && merge_cost > repair_.negligible_cost &&
          top_up(v, merge_cost)) {
        return true;
      }
      if (merge_cost < kForbidden &&
          merge_cost <= std::max(dilution_cost, repair_.negligible_cost)) {
        give(std::exchange(mixture_[v], {}), into);
        mass_[v] = 0;
        return true;
      }
      if (dilution_cost == kForbidden) {
        return scatter(v);
      }
    }
    if (dilution_cost == kForbidden) {
      return top_up(v, kForbidden);
    }
    if (keeps && share > kNegligibleMass) {
      return exchange(v, std::min(share, mass_[v]));
    }
    give(scaled(everyone, share), v);
    return true;
  }

 private:
  void give(const Sparse& masses, std::uint32_t v) {
    mixture_[v] = added(std::move(mixture_[v]), masses);
    mass_[v] += sum(masses);
    entries_ += masses.size();
  }

  // The share of `donors` that draws the lifts of v inside, with room for rounding errors.
  [[nodiscard]] double diluting_share(std::uint32_t v, const Sparse& donors) const {
    const Regions& regions = repair_.demands.regions;
    const std::vector<double> lifts = lifts_of(source_, mixture_[v]);
    const std::vector<double> donated = lifts_of(source_, donors);
    const double whole = sum(donors);
    const auto suffices = [&](double share) {
      const double total = mass_[v] + share * whole;
      const double error = repair_.boldness * kWeightStep * whole / total;
      std::vector<double> diluted;
      for (std::size_t s = 0; s < lifts.size(); ++s) {
        const double step = ((lifts[s] - 1) * mass_[v] + (donated[s] - 1) * share * whole) / total;
        diluted.push_back(1 + step + std::copysign(error, step));
      }
      return regions.accepted.allows(diluted, source_.secret_prior);
    };
    double share = kWeightStep;
    while (share < 1 && !suffices(share)) {
      share *= 2;
    }
    return share * repair_.boldness;
  }

  [[nodiscard]] double cost_of(const Sparse& donors, std::uint32_t v) const {
    double cost = entries_ > kMostEntries ? kForbidden : 0;
    for (std::size_t k = 0; k < donors.size() && cost < kForbidden; ++k) {
      cost += donors[k].value * repair_.costs.of({donors[k].index, v});
    }
    return cost;
  }

  // The most of the inputs that may move to v which together lie well inside the region.
  const Sparse& donors_to(std::uint32_t v) {
    const auto [found, is_new] = donors_.try_emplace(v);
    if (is_new) {
      Sparse allowed = to_sparse(source_.mass);
      std::erase_if(allowed, [&](Entry x) { return repair_.costs.of({x.index, v}) == kForbidden; });
      const Region& aimed = repair_.demands.regions.aimed;
      for (const double reach : {0.5, 0.99}) {
        if (found->second.empty() && !allowed.empty() && !repair_.budget.exhausted()) {
          const Region inner = narrowed(aimed, reach);
          found->second = trimmed(source_, {inner, repair_.demands.regions.accepted, inner},
                                  allowed, repair_.budget);
        }
      }
    }
    return found->second;
  }

  // Dilutes v when not every input may move there, if that costs less than `most`.
  bool top_up(std::uint32_t v, double most) {
    const Sparse& donors = donors_to(v);
    const double share = donors.empty() ? 1 : diluting_share(v, donors);
    const bool keeps = !repair_.demands.output_mass.empty();
    if (share >= 1 || share * cost_of(donors, v) >= most ||
        (keeps && share * sum(donors) > 10 * kNegligibleMass)) {
      return false;
    }
    give(scaled(donors, share), v);
    return true;
  }

  // The larger an output, the better its margin absorbs what v has too much.
  [[nodiscard]] std::pair<double, std::uint32_t> cheapest_merge(std::uint32_t v) const {
    std::vector<double> rises(mixture_.size());
    std::vector<double> row(mixture_.size());
    for (const auto& [x, mass] : mixture_[v]) {
      repair_.costs.fill(x, row);
      for (std::size_t u = 0; u < row.size(); ++u) {
        rises[u] += mass * (row[u] - row[v]);
      }
    }
    std::pair<double, std::uint32_t> best{kForbidden, v};
    for (std::uint32_t u = 0; u < rises.size(); ++u) {
      const double rise = std::max(rises[u], repair_.negligible_cost);
      if (u != v && mass_[u] >= mass_[v] &&
          std::pair(rise, -mass_[u]) < std::pair(best.first, -mass_[best.second])) {
        best = {rise, u};
      }
    }
    return best;
  }

  // No one output may take all of v, so each input goes to the largest that it may.
  bool scatter(std::uint32_t v) {
    mass_[v] = 0;
    std::vector<double> row(mixture_.size());
    for (const Entry entry : std::exchange(mixture_[v], {})) {
      repair_.costs.fill(entry.index, row);
      std::uint32_t largest = v;
      for (std::uint32_t u = 0; u < row.size(); ++u) {
        largest = row[u] < kForbidden && mass_[u] > mass_[largest] ? u : largest;
      }
      // Failing that, to an unused one, which the next repair can top up.
      for (std::uint32_t u = 0; largest == v && u < row.size(); ++u) {
        largest = row[u] < kForbidden && !donors_to(u).empty() ? u : largest;
      }
      if (largest == v) {
        return false;
      }
      give({entry}, largest);
    }
    return true;
  }

  // Dilutes v and keeps every output's probability: v hands `share` to the others, in proportion
  // to their size, and takes as much from every input.
  bool exchange(std::uint32_t v, double share) {
    const double before = mass_[v];
    const Sparse handed = scaled(mixture_[v], share / before);
    mixture_[v] = compacted(scaled(std::move(mixture_[v]), 1 - share / before));
    mass_[v] -= share;
    std::vector<std::uint32_t> takers;
    double taking = 0;
    for (std::uint32_t u = 0; u < mixture_.size(); ++u) {
      if (u != v && mass_[u] * share > kNegligibleMass / 100) {
        takers.push_back(u);
        taking += mass_[u];
      }
    }
    for (const std::uint32_t u : takers) {
      if (std::any_of(handed.begin(), handed.end(), [&](const Entry& entry) {
            return repair_.costs.of({entry.index, u}) == kForbidden;
          })) {
        return false;
      }
      give(scaled(handed, mass_[u] / taking), u);
    }
    give(scaled(to_sparse(source_.mass), share / (1 - before)), v);
    return !takers.empty();
  }

  const Repair& repair_;
  const Source& source_;
  Mixture& mixture_;
  std::vector<double> mass_;
  std::size_t entries_;
  std::map<std::uint32_t, Sparse> donors_;
};

}  // namespace

bool repair_outputs(const Repair& repair, const std::vector<std::uint32_t>& failing,
                    Mixture& mixture) {
  Repairer repairer(repair, mixture);
  // Dilution hands out more than each input has, by the same factor for all of them.
  return std::all_of(failing.begin(), failing.end(),
                     [&](std::uint32_t v) { return repairer.repair(v); }) &&
         place_exactly(repair.source, mixture);
}

}  // namespace leakbound
