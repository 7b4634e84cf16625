// docs/population.md has the argument. A row counts for v, its weight over the heaviest, so that a
// population's P(x|s) is E[v; x | s] / E[v; any input | s]. Without survey weights v is 1.

#include "certify/confidence_set.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/uint128.h"

namespace leakbound::certify {
namespace {

// How a sample's risk is divided. The cells get the rest, since utility depends on them most.
constexpr double kRiskOfPrior = 0.04;
constexpr double kRiskOfUnseen = 0.04;
constexpr double kRiskOfMeanWeight = 0.2;

// The most of the population that can have inputs which these rows lack. Were it m, every row would
// have had a chance of m or more to bring a new input, so few distinct inputs rule out a large m.
std::uint64_t most_unseen(const SecretRows& rows, double risk) {
  const auto distinct = static_cast<double>(rows.weights.size());
  // The number is itself random, and these shares of the risk sum to 1 over all that it could be.
  return mean_limits({rows.number, distinct}, risk / (distinct * (distinct + 1))).high;
}

Limits mean_weight(const SecretRows& rows, double risk) {
  long double sum = 0;
  long double lost = 0;  // Kahan's summation, so that the error does not grow with the inputs.
  for (const auto& [x, weight] : rows.weights) {
    const long double term = weight - lost;
    const long double next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return mean_limits({rows.number, sum, false}, risk / 2);
}

// E[v; x | s] for each input x.
std::vector<Limits> cell_limits(const SecretRows& rows, bool is_weighted, double risk) {
  std::map<long double, Limits> known;
  std::vector<Limits> cells(rows.is_possible.size());
  for (std::uint32_t x = 0; x < cells.size(); ++x) {
    if (!rows.is_possible[x]) {
      continue;
    }
    const auto seen = rows.weights.find(x);
    const auto [entry, is_new] = known.try_emplace(seen == rows.weights.end() ? 0 : seen->second);
    if (is_new) {
      entry->second = share_limits({rows.number, entry->first, !is_weighted}, risk / 2);
    }
    cells[x] = entry->second;
  }
  return cells;
}

ConfidenceSet set_of(const Sample& sample, const Sample& unweighted, double risk) {
  const double per_secret = risk / static_cast<double>(sample.secrets.size());
  const double cells_share =
      1 - kRiskOfPrior - kRiskOfUnseen - (sample.is_weighted ? kRiskOfMeanWeight : 0);
  ConfidenceSet set;
  for (std::size_t s = 0; s < sample.secrets.size(); ++s) {
    const SecretRows& rows = sample.secrets[s];
    Limits covered = sample.is_weighted ? mean_weight(rows, kRiskOfMeanWeight * per_secret)
                                        : Limits{kCertain, kCertain};
    covered.low -=
        std::min(covered.low, most_unseen(unweighted.secrets[s], kRiskOfUnseen * per_secret));
    std::vector<Limits> cells = cell_limits(rows, sample.is_weighted, cells_share * per_secret);
    for (std::size_t x = 0; x < cells.size(); ++x) {
      cells[x] = rows.is_possible[x] ? quotient(cells[x], covered) : Limits{};
    }
    set.inputs.push_back(std::move(cells));
    const Draws of_value{sample.rows, static_cast<long double>(rows.number)};
    set.prior.push_back(product(share_limits(of_value, kRiskOfPrior * risk / 2), covered));
  }
  set.prior = as_shares(set.prior);
  return set;
}

}  // namespace

std::vector<Limits> as_shares(const std::vector<Limits>& parts) {
  Uint128 least = 0;
  Uint128 most = 0;
  for (const Limits& part : parts) {
    least += part.low;
    most += part.high;
  }
  std::vector<Limits> shares;
  shares.reserve(parts.size());
  for (const auto& [low, high] : parts) {
    const Uint128 crowded = std::max<Uint128>(most - high + low, 1);
    const Uint128 alone = std::max<Uint128>(least - low + high, 1);
    shares.push_back({static_cast<std::uint64_t>(Uint128{low} * kCertain / crowded),
                      static_cast<std::uint64_t>((Uint128{high} * kCertain + alone - 1) / alone)});
  }
  return shares;
}

std::vector<ConfidenceSet> confidence_sets(const std::vector<Sample>& samples, double confidence) {
  // The double may lie below the decimal that it stands for.
  const double risk = 1 - confidence - std::numeric_limits<double>::epsilon();
  std::vector<ConfidenceSet> sets;
  sets.reserve(samples.size());
  for (const Sample& sample : samples) {
    sets.push_back(set_of(sample, samples[0], risk / static_cast<double>(samples.size())));
  }
  return sets;
}

}  // namespace leakbound::certify
