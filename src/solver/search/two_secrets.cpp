#include "solver/search/two_secrets.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "solver/core/corners.h"
#include "solver/core/maps.h"
#include "solver/pricers/pair_pricer.h"

// An output either names one target value, at no cost, or mixes two at a corner, at the entropy of
// the secret there. So each target value keeps as much of itself as the region allows, the rest is
// pooled, and the pool is topped up from the others until it lies in the region too. No mechanism
// can pool less of either secret value, and the cost only grows with the pool.

namespace leakbound {
namespace {

using Pair = std::array<double, 2>;

struct Pool {
  std::array<Pair, 2> ends;    // ends[s] is the posterior that has the most of s.
  std::vector<double> pooled;  // By input.
  std::vector<double> kept;
  Pair total{};

  // The most of s that a posterior can hold beside this much of the other value.
  [[nodiscard]] double most(std::size_t s, double other) const {
    return ends[s][1 - s] > 0 ? other * ends[s][s] / ends[s][1 - s] : HUGE_VAL;
  }
  // The least of s that a posterior needs beside this much of the other value.
  [[nodiscard]] double least(std::size_t s, double other) const {
    return other * ends[1 - s][s] / ends[1 - s][1 - s];
  }
  // How much of the pool goes to each end.
  [[nodiscard]] Pair weights() const {
    const double mass = total[0] + total[1];
    const double spread = ends[0][0] * ends[1][1] - ends[0][1] * ends[1][0];
    const double first =
        spread > 0 ? std::clamp((total[0] * ends[1][1] - total[1] * ends[1][0]) / spread, 0.0, mass)
                   : mass;
    return {first, mass - first};
  }
};

double other_secret_mass(const std::vector<double>& mass, const std::vector<std::uint32_t>& inputs,
                         std::uint32_t x) {
  return inputs.size() == 1 ? 0 : mass[inputs[0] + inputs[1] - x];
}

Pool smallest_pool(const Source& source, const Region& region, Purpose purpose) {
  const auto& prior = source.secret_prior;
  const std::vector<Corner> corners = corners_of(region, prior, purpose);
  Pool pool{.ends = {}, .pooled = std::vector<double>(source.inputs()), .kept = source.mass};
  for (std::size_t s = 0; s < 2; ++s) {
    const Corner& corner = s == rarer_of_two(prior) ? corners.back() : corners.front();
    pool.ends[s] = {corner.lifts[0] * prior[0], corner.lifts[1] * prior[1]};
  }
  const auto keep_only = [&](std::uint32_t x, double mass) {
    // Anything less than this is rounding, and would make a sliver of an output.
    if (mass < pool.kept[x] * (1 - 1e-14)) {
      pool.total[secret_of(source, x)] += pool.kept[x] - mass;
      pool.pooled[x] += pool.kept[x] - mass;
      pool.kept[x] = mass;
    }
  };
  const auto targets = inputs_by_target(source);
  for (const auto& inputs : targets) {
    for (const std::uint32_t x : inputs) {
      keep_only(x, pool.most(secret_of(source, x), other_secret_mass(source.mass, inputs, x)));
    }
  }
  for (const auto& inputs : targets) {
    for (const std::uint32_t x : inputs) {
      const std::uint32_t s = secret_of(source, x);
      const double lacking = pool.least(s, pool.total[1 - s]) - pool.total[s];
      keep_only(x, std::max(pool.kept[x] - lacking,
                            pool.least(s, other_secret_mass(pool.kept, inputs, x))));
    }
  }
  return pool;
}

}  // namespace

Solution solve_two_observed_secrets(const Source& source, const Regions& regions) {
  const Pool pool = smallest_pool(source, regions.aimed, Purpose::kSearch);
  Solution solution;
  for (const auto& inputs : inputs_by_target(source)) {
    Sparse output;
    for (const std::uint32_t x : inputs) {
      output.push_back({x, pool.kept[x]});
    }
    solution.mixture.push_back(compacted(std::move(output)));
  }
  // The first end is filled input by input, so that few inputs appear at both.
  const Pair weights = pool.weights();
  Pair room{weights[0] * pool.ends[0][0], weights[0] * pool.ends[0][1]};
  const bool one_end = std::min(weights[0], weights[1]) < 1e-12 * (weights[0] + weights[1]);
  std::array<Sparse, 2> parts;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    double& left = room[secret_of(source, x)];
    const double first = one_end ? pool.pooled[x] : std::min(pool.pooled[x], left);
    left -= first;
    parts[0].push_back({x, first});
    parts[1].push_back({x, pool.pooled[x] - first});
  }
  const Line line(source);
  for (Sparse& part : parts) {
    part = compacted(std::move(part));
    Mixture pairs = part.empty() ? Mixture{} : match_pairs(line, part);
    std::move(pairs.begin(), pairs.end(), std::back_inserter(solution.mixture));
  }
  std::erase(solution.mixture, Sparse{});

  const Pool least = smallest_pool(source, regions.stated, Purpose::kProof);
  double nats = 0;
  for (std::size_t s = 0; s < 2; ++s) {
    nats += least.weights()[s] * (entropy_term(least.ends[s][0]) + entropy_term(least.ends[s][1]));
  }
  solution.bound = {std::max(nats - 1e-10, 0.0), "a closed form"};
  return solution;
}

}  // namespace leakbound
