#include "solver/core/pricer.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "base/parallel.h"

namespace leakbound {
namespace {

// Minima that differ in their largest inputs are too far apart for a few random steps. Distorted
// prices lead there, and through good posteriors on the way.
Prices distorted(Prices prices, const Sparse& start, double scale, SearchRandom& random) {
  constexpr double kMostNoise = 5;
  constexpr double kBonus = 3;
  const double noise = scale * kMostNoise * random.uniform();
  for (double& price : prices.inputs) {
    price += noise * random.uniform();
  }
  if (random.below(2) == 0) {
    prices.inputs[random.below(prices.inputs.size())] += scale * kBonus;
    prices.inputs[start[random.below(start.size())].index] += scale * kBonus * random.uniform();
  }
  return prices;
}

}  // namespace

double stakes(const Source& source) {
  const double information = target_entropy(source) - uncertainty(source, identity_mixture(source));
  return std::clamp(information, 1e-6, 1.0);
}

double reduced_cost(const Source& source, const Region& region, const Prices& prices,
                    const Sparse& posterior) {
  double cost = uncertainty(source, posterior) - dot(posterior, prices.inputs);
  if (region.several && !region.is_per_output()) {
    cost += dot(region.uses(lifts_of(source, posterior), {}), prices.limits);
  } else if (prices.leakage > 0) {
    cost += prices.leakage * region.divergence_of(lifts_of(source, posterior), source.secret_prior);
  }
  return cost;
}

std::uint64_t key_of(const Sparse& posterior, unsigned bits) {
  const unsigned dropped = 52 - bits;
  std::uint64_t key = 1;
  for (const auto& [x, share] : posterior) {
    for (const std::uint64_t word :
         {std::uint64_t{x},
          (std::bit_cast<std::uint64_t>(share) + (std::uint64_t{1} << dropped) / 2) >> dropped}) {
      key = (key ^ word) * 0x9E3779B97F4A7C15U;
      key ^= key >> 29U;
    }
  }
  return key;
}

double capacity_of(const Source& source, const Sparse& posterior) {
  double capacity = HUGE_VAL;
  for (const auto& [x, share] : posterior) {
    capacity = std::min(capacity, source.mass[x] / share);
  }
  return capacity;
}

double mean_divergence(const Source& source, const Region& region, const Mixture& mixture) {
  double mean = 0;
  for (const Sparse& output : mixture) {
    mean += sum(output) * region.divergence_of(lifts_of(source, output), source.secret_prior);
  }
  return mean;
}

bool is_accepted(const Source& source, const Region& region, const Mixture& mixture) {
  if (region.shape == Region::Shape::kAverage) {
    return mean_divergence(source, region, mixture) <= region.level;
  }
  if (region.several && !region.is_per_output() && !region.limits_each_output()) {
    Sparse means;
    for (const Sparse& output : mixture) {
      means =
          added(std::move(means), scaled(region.uses(lifts_of(source, output), {}), sum(output)));
    }
    if (std::ranges::any_of(means,
                            [&](Entry mean) { return mean.value > region.levels()[mean.index]; })) {
      return false;
    }
  }
  return std::all_of(mixture.begin(), mixture.end(), [&](const Sparse& output) {
    return region.allows(lifts_of(source, output), source.secret_prior, sum(output));
  });
}

Offer LocalSearch::price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) {
  constexpr std::size_t kShares = 8;
  constexpr std::size_t kFewestDetours = 64;
  // Below this much work, starting a thread costs more than it saves.
  constexpr double kWorthAThread = 1e6;
  if (starts.empty()) {
    return {};
  }
  // Plain searches would only repeat a round that found nothing.
  const std::size_t plain = stalls > 0 ? 0 : starts.size();
  const std::size_t searches =
      plain + (stalls > 0 ? std::max(starts.size(), kFewestDetours) : starts.size() / 3);
  const double allowance = budget.left() * kShareForOneRound / kShares;
  const std::uint64_t round = ++round_;
  const std::size_t first = SearchRandom(round).below(starts.size());
  std::vector<std::vector<Candidate>> found(kShares);
  std::vector<double> work(kShares);
  parallel_for(kShares, last_work_ > kWorthAThread ? threads_ : 1, [&](std::size_t share) {
    for (std::size_t i = share;
         i < searches && work[share] <= allowance && !budget.control().should_stop();
         i += kShares) {
      SearchRandom random((round << 32U) + i);
      const Sparse& start = starts[(first + i) % starts.size()];
      const Prices detour = i < plain ? Prices{} : distorted(prices, start, stakes_, random);
      work[share] += search(prices, i < plain ? nullptr : &detour, start, random, found[share]) +
                     3 * static_cast<double>(detour.inputs.size());
    }
  });
  Offer offer;
  last_work_ = 0;
  for (std::size_t share = 0; share < kShares; ++share) {
    std::move(found[share].begin(), found[share].end(), std::back_inserter(offer.candidates));
    last_work_ += work[share];
  }
  budget.spend(last_work_);
  return offer;
}

}  // namespace leakbound
