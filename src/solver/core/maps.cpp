#include "solver/core/maps.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "solver/core/dealing.h"

namespace leakbound {
namespace {

using Targets = std::vector<std::vector<std::uint32_t>>;

// Again and again takes the target value that can serve most of the secret values still unserved.
// Returns nothing once a secret value has no mass left.
Sparse widest_map(const Source& source, const Targets& targets, const std::vector<double>& rest,
                  Budget& budget) {
  std::vector<double> unserved = source.secret_prior;
  Sparse shares;
  while (shares.size() < source.secrets()) {
    double most = 0;
    const std::vector<std::uint32_t>* widest = nullptr;
    for (const auto& inputs : targets) {
      double served = 0;
      for (const std::uint32_t x : inputs) {
        served += rest[x] > 0 ? unserved[secret_of(source, x)] : 0;
      }
      widest = served > most ? &inputs : widest;
      most = std::max(most, served);
    }
    budget.spend(2 * static_cast<double>(source.inputs()));
    if (widest == nullptr) {
      return {};
    }
    for (const std::uint32_t x : *widest) {
      if (rest[x] > 0 && unserved[secret_of(source, x)] > 0) {
        shares.push_back({x, std::exchange(unserved[secret_of(source, x)], 0)});
      }
    }
  }
  return compacted(std::move(shares));
}

}  // namespace

bool has_map_structure(const Source& source) {
  const auto is_certain = [](const Sparse& chances) { return chances.size() == 1; };
  if (!source.has_target() || !std::ranges::all_of(source.lifts, is_certain) ||
      !std::ranges::all_of(source.targets, is_certain)) {
    return false;
  }
  // A map has room for one input at each pair. Pooling usually sees to that, but it joins only
  // inputs whose lifts agree to the last bit.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  pairs.reserve(source.inputs());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    pairs.emplace_back(source.targets[x][0].index, secret_of(source, x));
  }
  std::ranges::sort(pairs);
  return std::ranges::adjacent_find(pairs) == pairs.end();
}

std::vector<std::vector<std::uint32_t>> inputs_by_target(const Source& source) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_target;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    by_target[source.targets[x][0].index].push_back(x);
  }
  std::vector<std::vector<std::uint32_t>> groups;
  groups.reserve(by_target.size());
  for (auto& [target, inputs] : by_target) {
    groups.push_back(std::move(inputs));
  }
  return groups;
}

Mixture independent_maps(const Source& source, Budget& budget) {
  const Targets targets = inputs_by_target(source);
  std::vector<double> rest = source.mass;
  Mixture mixture;
  while (!budget.exhausted()) {
    Sparse output = widest_map(source, targets, rest, budget);
    if (output.empty()) {
      break;
    }
    double weight = HUGE_VAL;
    for (const auto& [x, share] : output) {
      weight = std::min(weight, rest[x] / share);
    }
    for (const auto& [x, share] : output) {
      rest[x] -= weight * share;
      rest[x] = rest[x] > 1e-13 * source.mass[x] ? rest[x] : 0;
    }
    mixture.push_back(scaled(std::move(output), weight));
  }
  std::vector<Sparse> by_secret(source.secrets());
  for (const Entry& entry : to_sparse(rest)) {
    by_secret[secret_of(source, entry.index)].push_back(entry);
  }
  const Mixture others =
      deal({compacted(scaled(to_sparse(source.secret_prior), sum(to_sparse(rest))))}, by_secret);
  std::copy_if(others.begin(), others.end(), std::back_inserter(mixture),
               [](const Sparse& output) { return !output.empty(); });
  return mixture;
}

}  // namespace leakbound
