#include "solver/core/mending.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>

namespace leakbound {

Mixture with_exact_marginal(const Source& source, Mixture mixture) {
  std::vector<double> given(source.inputs());
  for (const Sparse& output : mixture) {
    for (const auto& [x, mass] : output) {
      given[x] += mass;
    }
  }
  for (Sparse& output : mixture) {
    for (auto& [x, mass] : output) {
      mass *= source.mass[x] / given[x];
    }
  }
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    if (given[x] == 0) {
      mixture.push_back({{x, source.mass[x]}});
    }
  }
  return mixture;
}

std::vector<std::uint32_t> outputs_outside(const Source& source, const Region& region,
                                           const Mixture& mixture) {
  std::vector<std::uint32_t> outside;
  for (std::uint32_t u = 0; u < mixture.size(); ++u) {
    if (!region.allows(lifts_of(source, mixture[u]), source.secret_prior, sum(mixture[u]))) {
      outside.push_back(u);
    }
  }
  return outside;
}

Mixture with_failures_merged(const Source& source, const Region& region, Mixture mixture,
                             const std::vector<std::uint32_t>& failing, bool any_partner) {
  constexpr std::size_t kMostPartnersTried = 64;
  std::vector<double> mass;
  std::vector<std::vector<std::uint32_t>> outputs_of(source.inputs());
  for (std::uint32_t u = 0; u < mixture.size(); ++u) {
    mass.push_back(sum(mixture[u]));
    for (const Entry& entry : mixture[u]) {
      outputs_of[entry.index].push_back(u);
    }
  }
  std::vector<std::uint32_t> by_mass(mixture.size());
  std::iota(by_mass.begin(), by_mass.end(), 0);
  std::stable_sort(by_mass.begin(), by_mass.end(),
                   [&](auto a, auto b) { return mass[a] > mass[b]; });
  const auto loss = [&](const Sparse& output) { return sum(output) * uncertainty(source, output); };

  for (const std::uint32_t u : failing) {
    std::vector<std::uint32_t> partners;
    for (std::size_t k = 0; k < mixture[u].size() && !any_partner; ++k) {
      const auto& sharing = outputs_of[mixture[u][k].index];
      partners.insert(partners.end(), sharing.begin(), sharing.end());
    }
    const auto is_gone = [&](std::uint32_t v) { return v == u || mixture[v].empty(); };
    std::erase_if(partners, is_gone);
    partners.resize(std::min(partners.size(), kMostPartnersTried));
    const auto heaviest = std::find_if_not(by_mass.begin(), by_mass.end(), is_gone);
    if (heaviest == by_mass.end()) {
      continue;
    }
    partners.push_back(*heaviest);
    // First a merger that passes, then one that truly dilutes, then the least loss.
    std::optional<std::tuple<bool, bool, double, std::uint32_t>> best;
    for (const std::uint32_t v : partners) {
      const Sparse merged = added(mixture[v], mixture[u]);
      const std::tuple rank{
          !region.allows(lifts_of(source, merged), source.secret_prior, sum(merged)),
          mass[v] < mass[u], loss(merged) - loss(mixture[v]), v};
      best = std::min(best.value_or(rank), rank);
    }
    const std::uint32_t v = std::get<3>(*best);
    mixture[v] = added(std::move(mixture[v]), std::exchange(mixture[u], {}));
    mass[v] += mass[u];
  }
  std::erase(mixture, Sparse{});
  return mixture;
}

Mixture diluted(const Source& source, Mixture mixture, double share, bool keep_outputs) {
  const Sparse whole = to_sparse(source.mass);
  for (Sparse& output : mixture) {
    const double mass = sum(output);
    output = compacted(scaled(std::move(output), 1 - share));
    if (keep_outputs) {
      output = added(std::move(output), scaled(whole, share * mass));
    }
  }
  if (!keep_outputs) {
    mixture.push_back(scaled(whole, share));
  }
  return mixture;
}

}  // namespace leakbound
