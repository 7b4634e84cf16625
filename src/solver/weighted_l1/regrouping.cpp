#include "solver/weighted_l1/regrouping.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "solver/assignment/splitting.h"

namespace leakbound {
namespace {

// The merges that are weighed in all, which sets how many partners each output looks at.
constexpr std::size_t kMergesWeighed = 300'000;
constexpr std::size_t kMostPartners = 100;
// A distance this small is rounding error, and far within the tolerance of a bound of zero.
constexpr double kNoDistance = 1e-13;

// P(s,u) - P(s) P(u), which adds up when outputs merge.
using Deviation = std::vector<double>;

Deviation deviation_of(const Source& source, const Sparse& output) {
  Deviation deviation = lifts_of(source, output);
  const double mass = sum(output);
  for (std::size_t s = 0; s < deviation.size(); ++s) {
    deviation[s] = output.empty() ? 0 : mass * source.secret_prior[s] * (deviation[s] - 1);
  }
  return deviation;
}

Deviation plus(Deviation a, const Deviation& b) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::plus<>());
  return a;
}

double norm(const Deviation& deviation) {
  double total = 0;
  for (const double value : deviation) {
    total += std::abs(value);
  }
  return total;
}

double copies_needed(double distance, double level) {
  return distance <= std::max(level, kNoDistance) ? 1 : std::ceil(distance / level);
}

void add_copies(const Source& source, const Sparse& output, double copies, Mixture& mixture) {
  for (auto& copy :
       split_alike(source, output, std::vector<double>(static_cast<std::size_t>(copies), 1))) {
    mixture.push_back(std::move(copy));
  }
}

struct Group {
  Sparse masses;
  Sparse targets;
  Deviation deviation;
};

// P(u) H(T|u) for two groups together, less the same for each: only shared targets matter.
double added_uncertainty(const Group& a, double a_mass, const Group& b, double b_mass) {
  const auto mixing = [](double p, double q) {
    return entropy_term(p) + entropy_term(q) - entropy_term(p + q);
  };
  double nats = mixing(a_mass, b_mass);
  auto other = b.targets.begin();
  for (const auto& [t, mass] : a.targets) {
    while (other != b.targets.end() && other->index < t) {
      ++other;
    }
    nats -= other != b.targets.end() && other->index == t ? mixing(mass, other->value) : 0;
  }
  return nats;
}

std::size_t partners_among(std::size_t outputs) {
  return std::min(std::clamp<std::size_t>(kMergesWeighed / outputs, 4, kMostPartners), outputs);
}

Mixture merged(const Source& source, Mixture mixture, Room room, double penalty) {
  const std::size_t partners = partners_among(mixture.size());
  std::multimap<double, Group> by_mass;
  for (auto& output : mixture) {
    const double mass = sum(output);
    Group group{{}, targets_of(source, output), deviation_of(source, output)};
    group.masses = std::move(output);
    by_mass.emplace(mass, std::move(group));
  }
  const auto excess = [&](const Deviation& deviation) {
    return std::max(norm(deviation) - room.level, 0.0);
  };
  while (by_mass.size() > room.outputs) {
    auto lightest = by_mass.extract(by_mass.begin());
    Group& group = lightest.mapped();
    auto best = by_mass.begin();
    double least = HUGE_VAL;
    auto other = best;
    for (std::size_t seen = 0; seen < partners && other != by_mass.end(); ++seen, ++other) {
      const Deviation& deviation = other->second.deviation;
      const double cost = added_uncertainty(group, lightest.key(), other->second, other->first) +
                          penalty * (excess(plus(deviation, group.deviation)) - excess(deviation));
      best = cost < least ? other : best;
      least = std::min(least, cost);
    }
    group = {added(std::move(group.masses), best->second.masses),
             added(std::move(group.targets), best->second.targets),
             plus(std::move(group.deviation), best->second.deviation)};
    lightest.key() += best->first;
    by_mass.erase(best);
    by_mass.insert(std::move(lightest));
  }
  mixture.clear();
  for (auto& [mass, group] : by_mass) {
    mixture.push_back(std::move(group.masses));
  }
  return mixture;
}

}  // namespace

double weighted_distance(const Source& source, const Sparse& output) {
  return norm(deviation_of(source, output));
}

Mixture regrouped(const Source& source, const Mixture& mixture, Room room, double penalty) {
  std::vector<double> needed;
  double total = 0;
  for (const auto& output : mixture) {
    needed.push_back(copies_needed(weighted_distance(source, output), room.level));
    total += output.empty() ? 0 : needed.back();
  }
  const auto outputs = static_cast<double>(room.outputs);
  Mixture split;
  for (std::size_t u = 0; u < mixture.size(); ++u) {
    if (!mixture[u].empty()) {
      // Copies beyond an output's fair share of the room would only be merged again.
      const double fair = total <= outputs ? total : std::ceil(1.5 * outputs * sum(mixture[u]));
      add_copies(source, mixture[u], std::min(needed[u], fair), split);
    }
  }
  return merged(source, std::move(split), room, penalty);
}

double regrouping_work(const Source& source, std::size_t outputs) {
  return static_cast<double>(outputs * (10 + partners_among(outputs)) * (60 + source.secrets()));
}

Mixture with_excess_pooled(const Source& source, Mixture mixture, Room room) {
  Sparse pool;
  for (auto& output : mixture) {
    const double distance = weighted_distance(source, output);
    if (copies_needed(distance, room.level) > 1) {
      const double kept = room.level / distance;
      const Sparse excess = scaled(output, 1 - kept);
      pool.insert(pool.end(), excess.begin(), excess.end());
      // A sliver would not survive rounding.
      output = kept > 1e-9 ? scaled(std::move(output), kept) : Sparse{};
    }
  }
  std::erase(mixture, Sparse{});
  if (pool.empty()) {
    return mixture;
  }
  // The lightest are last, and go first. Of those, one that does not add to the pool's distance
  // is taken before one that does.
  std::stable_sort(mixture.begin(), mixture.end(),
                   [](const Sparse& a, const Sparse& b) { return sum(a) > sum(b); });
  Deviation deviation = deviation_of(source, pool);
  const auto copies = [&] { return copies_needed(norm(deviation), room.level); };
  while (!mixture.empty() && copies() > static_cast<double>(room.outputs - mixture.size())) {
    const auto end =
        mixture.rbegin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(mixture.size(), 16));
    const auto helpful = std::find_if(mixture.rbegin(), end, [&](const Sparse& output) {
      return norm(plus(deviation_of(source, output), deviation)) <= norm(deviation);
    });
    const auto taken = std::prev((helpful == end ? mixture.rbegin() : helpful).base());
    deviation = plus(deviation_of(source, *taken), deviation);
    pool.insert(pool.end(), taken->begin(), taken->end());
    mixture.erase(taken);
  }
  const auto free = static_cast<double>(room.outputs - mixture.size());
  add_copies(source, compacted(std::move(pool)), std::min(copies(), free), mixture);
  return mixture;
}

}  // namespace leakbound
