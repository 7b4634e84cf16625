// A random deal fills each partition in turn from an urn of the rows that are left. A guesser has
// another urn: whenever it draws a value, it puts back r rows of that value, so values come in
// lumps. Each bettor stakes a share of its wealth on one guesser at every partition. Its wealth,
// the product of its chances over the deal's, then has a mean of at most 1, and so has any fixed
// average of the bettors. Markov's inequality does the rest.
//
// Small stakes find one odd partition among many. The same bets with the roles exchanged, dealing
// each value's rows to the places left in the partitions, find one odd value among many.

#include "release/checks/partition_evidence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace leakbound {
namespace {

/// Guesser g puts back r = (the stratum's rows) * lump(g), which makes two rows of a partition
/// agree with a correlation of about lump / (1 + lump). The first expects partitions of one value.
constexpr double kLumpOfPure = 1000;
constexpr double kLumpStep = 4;
constexpr std::array<double, 4> kPartitionShares = {0.999, 0.5, 0.05, 0.001};
/// A small table has little evidence to give, so the bettor on pure partitions counts for most.
constexpr double kWeightOfPure = 0.5;
/// So few factors cannot overflow, and lgamma is slow.
constexpr std::uint64_t kMostFactors = 12;

/// Down to an unevenness too slight for `rows` rows to show.
std::vector<double> lumps_for(double rows) {
  std::vector<double> lumps = {kLumpOfPure, 1};
  while (lumps.back() * rows > 0.1) {
    lumps.push_back(lumps.back() / kLumpStep);
  }
  return lumps;
}

/// The logarithm of the product of (1 + i change / rows) over i < draws: how the rows of an urn
/// that gains `change` of them at each draw compare with those of one that stays the same.
double log_growth(std::uint64_t rows, std::uint64_t draws, double change) {
  if (draws <= kMostFactors) {
    const double step = change / static_cast<double>(rows);
    double product = 1;
    for (std::uint64_t i = 1; i < draws; ++i) {
      product *= 1 + (static_cast<double>(i) * step);
    }
    return std::log(product);
  }
  if (change == 0) {
    return 0;
  }
  // The terms are far larger than their difference.
  const long double x = static_cast<long double>(rows) / std::abs(change);
  const auto n = static_cast<long double>(draws);
  const long double log_product = change > 0 ? std::lgamma(x + n) - std::lgamma(x)
                                             : std::lgamma(x + 1) - std::lgamma(x + 1 - n);
  return static_cast<double>(log_product - (n * std::log(x)));
}

double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// Merges the cells that repeat, and puts the smallest partition first: the last one is settled by
/// the others, and gives no evidence.
void arrange(std::vector<PartitionCell>& cells) {
  const auto place = [](const PartitionCell& cell) { return std::tie(cell.partition, cell.value); };
  std::ranges::sort(cells, {}, place);
  std::unordered_map<std::uint64_t, std::uint64_t> sizes;
  std::size_t distinct = 0;
  for (const PartitionCell cell : cells) {
    sizes[cell.partition] += cell.rows;
    if (distinct > 0 && place(cells[distinct - 1]) == place(cell)) {
      cells[distinct - 1].rows += cell.rows;
    } else if (cell.rows > 0) {
      cells[distinct++] = cell;
    }
  }
  cells.resize(distinct);
  std::ranges::stable_sort(cells, {}, [&](const auto& cell) { return sizes.at(cell.partition); });
}

class PartitionBettors {
 public:
  explicit PartitionBettors(double rows) : lumps_(lumps_for(rows)), logs_(lumps_.size()) {}

  void bet_on_stratum(std::vector<PartitionCell>& cells) {
    arrange(cells);
    Urn urn;
    for (const PartitionCell& cell : cells) {
      urn.by_value[cell.value] += cell.rows;
      urn.rows += cell.rows;
    }
    const auto stratum_rows = static_cast<double>(urn.rows);
    for (auto first = cells.begin(); first != cells.end();) {
      const auto last = std::find_if(
          first, cells.end(), [&](const auto& cell) { return cell.partition != first->partition; });
      if (last != cells.end()) {
        bet_on_partition({first, last}, stratum_rows, urn);
      }
      first = last;
    }
  }

  [[nodiscard]] double log_average() const {
    const double each = std::log((1 - kWeightOfPure) /
                                 static_cast<double>(kPartitionShares.size() * lumps_.size()));
    double sum = std::log(kWeightOfPure) + logs_[0][0];
    for (const auto& logs : logs_) {
      for (const double log : logs) {
        sum = log_sum(sum, each + log);
      }
    }
    return sum;
  }

 private:
  struct Urn {
    std::unordered_map<std::uint64_t, std::uint64_t> by_value;
    std::uint64_t rows = 0;
  };
  /// Of `left` rows in the urn, a partition took `taken`.
  struct Draw {
    std::uint64_t left;
    std::uint64_t taken;
  };

  void bet_on_partition(std::span<const PartitionCell> cells, double stratum_rows, Urn& urn) {
    std::vector<Draw> repeats;
    Draw whole{.left = urn.rows, .taken = 0};
    for (const PartitionCell& cell : cells) {
      std::uint64_t& left = urn.by_value.at(cell.value);
      // All urns agree on the first draw of a value.
      if (cell.rows > 1) {
        repeats.push_back({.left = left, .taken = cell.rows});
      }
      left -= cell.rows;
      whole.taken += cell.rows;
    }
    urn.rows -= whole.taken;
    if (whole.taken == 1) {
      return;
    }
    const auto log_chance = [&](double change) {
      double sum = -log_growth(whole.left, whole.taken, change);
      for (const Draw& draw : repeats) {
        sum += log_growth(draw.left, draw.taken, change);
      }
      return sum;
    };
    const double of_deal = log_chance(-1);
    for (std::size_t g = 0; g < lumps_.size(); ++g) {
      const double change = (lumps_[g] * stratum_rows) - 1;
      // A change close to zero would cost log_growth its precision.
      const double log_odds = log_chance(std::abs(change) < 0.1 ? 0 : change) - of_deal;
      for (std::size_t s = 0; s < kPartitionShares.size(); ++s) {
        logs_[g][s] +=
            log_sum(std::log1p(-kPartitionShares[s]), std::log(kPartitionShares[s]) + log_odds);
      }
    }
  }

  std::vector<double> lumps_;
  /// The logarithm of each bettor's wealth, by guesser and share.
  std::vector<std::array<double, kPartitionShares.size()>> logs_;
};

}  // namespace

double evidence_of_partitioning(std::vector<std::vector<PartitionCell>> strata) {
  double rows = 0;
  for (const std::vector<PartitionCell>& cells : strata) {
    for (const PartitionCell& cell : cells) {
      rows += static_cast<double>(cell.rows);
    }
  }
  PartitionBettors by_partition(rows);
  PartitionBettors by_value(rows);
  for (std::vector<PartitionCell>& cells : strata) {
    by_partition.bet_on_stratum(cells);
    for (PartitionCell& cell : cells) {
      std::swap(cell.partition, cell.value);
    }
    by_value.bet_on_stratum(cells);
  }
  return log_sum(by_partition.log_average(), by_value.log_average()) - std::numbers::ln2;
}

}  // namespace leakbound
