#include "certify/confidence_set.h"

#include <algorithm>
#include <cmath>

#include "base/uint128.h"

// docs/population.md has the argument. A row counts for v, its weight over the heaviest, so that a
// population's P(x|s) is E[v; x | s] / E[v; any input | s]. Without survey weights v is 1.

namespace leakbound::certify {
namespace {

// How a sample's risk is divided. The cells get the rest, since utility depends on them most.
constexpr double kRiskOfPrior = 0.04;
constexpr double kRiskOfUnseen = 0.04;
constexpr double kRiskOfMeanWeight = 0.1;
// Of the cells' risk, with several useful columns; and of that, for the inputs that a group lacks.
constexpr double kRiskOfGroups = 0.7;
constexpr double kRiskOfUnseenInGroup = 0.1;

/// Bounds the share of the population whose inputs, of some kind, the rows lack. Were it m, each
/// row in the last three quarters would have had a chance of m or more to bring a new input. The
/// rows have no order, so what counts is the mean of such arrivals over all orders.
class Unseen {
 public:
  /// For each input of that kind which the rows do have.
  void add_seen(long double count) { late_arrivals_ += std::pow(0.75L, count); }

  [[nodiscard]] std::uint64_t most(std::uint64_t rows, double risk) const {
    const double arrivals = whole_arrivals();
    // The number is itself random, and these shares of the risk sum to 1 over all that it could be.
    const auto late_rows = static_cast<std::uint64_t>(Uint128{rows} * 3 / 4);
    return mean_limits({late_rows, arrivals, false}, risk / (arrivals * (arrivals + 1))).high;
  }
  [[nodiscard]] double whole_arrivals() const {
    return static_cast<double>(std::floor(late_arrivals_ * (1 + 1e-9L)) + 1);
  }

 private:
  long double late_arrivals_ = 0;
};

/// The draws of v times "the input is one of these", one for each row of a secret value.
class Tally {
 public:
  explicit Tally(const SecretRows& rows) : rows_(&rows) {}

  void add(std::uint32_t x) {
    if (const auto seen = rows_->weights.find(x); seen != rows_->weights.end()) {
      // Kahan's summation, so that the error does not grow with the number of inputs.
      const long double term = seen->second - lost_;
      const long double next = sum_ + term;
      lost_ = (next - sum_) - term;
      sum_ = next;
      squares_ += rows_->squares.empty() ? 0 : rows_->squares.at(x);
    }
  }
  [[nodiscard]] Draws draws() const {
    return rows_->squares.empty() ? Draws{rows_->number, sum_}
                                  : Draws{rows_->number, sum_, false, squares_};
  }
  /// Equal for tallies whose draws are equal.
  [[nodiscard]] std::pair<long double, long double> key() const { return {sum_, squares_}; }

 private:
  const SecretRows* rows_;
  long double sum_ = 0;
  long double lost_ = 0;
  long double squares_ = 0;
};

Limits mean_weight(const SecretRows& rows, double risk) {
  Tally all(rows);
  for (const auto& [x, weight] : rows.weights) {
    all.add(x);
  }
  return mean_limits(all.draws(), risk / 2);
}

// E[v; an input that was seen, in group g | s] for each g. `most_unseen` is for all groups
// together.
std::vector<Limits> group_limits(const SecretRows& rows, const SecretRows& unweighted,
                                 const std::vector<std::uint32_t>& group_of, double risk,
                                 std::uint64_t most_unseen) {
  std::vector<Tally> sums(std::ranges::max(group_of) + 1, Tally(rows));
  std::vector<Unseen> unseen(sums.size());
  for (const auto& [x, count] : unweighted.weights) {
    sums[group_of[x]].add(x);
    unseen[group_of[x]].add_seen(count);
  }
  std::map<std::pair<std::pair<long double, long double>, double>, Limits> known;
  std::vector<Limits> groups;
  for (std::size_t g = 0; g < sums.size(); ++g) {
    const auto [entry, is_new] = known.try_emplace({sums[g].key(), unseen[g].whole_arrivals()});
    Limits& limits = entry->second;
    if (is_new) {
      limits = share_limits(sums[g].draws(), (1 - kRiskOfUnseenInGroup) * risk / 2);
      // Each group has a risk in proportion to its true mean, which is at least the lower limit.
      const double share = static_cast<double>(limits.low) / static_cast<double>(kCertain);
      limits.low -= std::min({limits.low, most_unseen,
                              unseen[g].most(rows.number, kRiskOfUnseenInGroup * risk * share)});
    }
    groups.push_back(limits);
  }
  return groups;
}

// E[v; x | s] for each input x.
std::vector<Limits> cell_limits(const SecretRows& rows, double risk) {
  std::map<std::pair<long double, long double>, Limits> known;
  std::vector<Limits> cells(rows.is_possible.size());
  for (std::uint32_t x = 0; x < cells.size(); ++x) {
    if (!rows.is_possible[x]) {
      continue;
    }
    Tally cell(rows);
    cell.add(x);
    const auto [entry, is_new] = known.try_emplace(cell.key());
    if (is_new) {
      entry->second = share_limits(cell.draws(), risk / 2);
    }
    cells[x] = entry->second;
  }
  return cells;
}

ConfidenceSet set_of(const Sample& sample, const Sample& unweighted, double risk) {
  const double per_secret = risk / static_cast<double>(sample.secrets.size());
  const double of_cells = per_secret * (1 - kRiskOfPrior - kRiskOfUnseen -
                                        (sample.is_weighted ? kRiskOfMeanWeight : 0));
  const double of_groups = sample.cells.empty() ? 0 : kRiskOfGroups * of_cells;
  ConfidenceSet set;
  for (const std::vector<std::uint32_t>& cells : sample.cells) {
    set.groupings.push_back({cells, {}});
  }
  if (sample.cells.empty()) {
    set.groupings.push_back({std::vector<std::uint32_t>(sample.secrets[0].is_possible.size()),
                             {sample.secrets.size(), {Limits{kCertain, kCertain}}}});
  }
  for (std::size_t s = 0; s < sample.secrets.size(); ++s) {
    const SecretRows& rows = sample.secrets[s];
    Limits covered = sample.is_weighted ? mean_weight(rows, kRiskOfMeanWeight * per_secret)
                                        : Limits{kCertain, kCertain};
    Unseen unseen;
    for (const auto& [x, count] : unweighted.secrets[s].weights) {
      unseen.add_seen(count);
    }
    const std::uint64_t most_unseen = unseen.most(rows.number, kRiskOfUnseen * per_secret);
    covered.low -= std::min(covered.low, most_unseen);
    std::vector<Limits> cells = cell_limits(rows, of_cells - of_groups);
    for (std::size_t x = 0; x < cells.size(); ++x) {
      cells[x] = rows.is_possible[x] ? quotient(cells[x], covered) : Limits{};
    }
    set.inputs.push_back(std::move(cells));
    for (std::size_t column = 0; column < sample.cells.size(); ++column) {
      std::vector<Limits> groups =
          group_limits(rows, unweighted.secrets[s], sample.cells[column],
                       of_groups / static_cast<double>(sample.cells.size()), most_unseen);
      for (Limits& group : groups) {
        group = quotient(group, covered);
      }
      set.groupings[column].chances.push_back(std::move(groups));
    }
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
