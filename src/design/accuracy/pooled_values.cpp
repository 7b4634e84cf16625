#include "design/accuracy/pooled_values.h"

#include <map>
#include <utility>

#include "solver/assignment/splitting.h"

namespace leakbound {
namespace {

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

}  // namespace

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

}  // namespace leakbound
