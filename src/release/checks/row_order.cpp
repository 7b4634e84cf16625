#include "release/checks/row_order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace leakbound {
namespace {

// After a shuffle, the next value is a draw from those that are left. Each guesser proposes another
// law for it, and each bettor mixes a share of one guesser's law into the shuffle's. A bettor's
// wealth, the product of its chances over the shuffle's, then has a mean of at most 1, and so has
// any fixed average of the bettors. Markov's inequality does the rest.

/// The guesses: the value 1 to kLags rows back; the value that last followed the previous row's;
/// and the values' shares in each window of recent rows.
constexpr std::size_t kLags = 12;
constexpr std::array<std::size_t, 6> kWindows = {4, 16, 64, 256, 1024, 4096};
constexpr std::size_t kGuessers = kLags + 1 + kWindows.size();
constexpr std::array<double, 4> kOrderShares = {0.98, 0.7, 0.3, 0.08};
/// A small table has little evidence to give, so the bettor on a sorted one counts for most.
constexpr double kWeightOfSorted = 0.5;
/// So few factors cannot overflow, and logarithms are slow.
constexpr std::size_t kRowsPerLogarithm = 16;
constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

using PerGuesser = std::array<double, kGuessers>;

class OrderBettors {
 public:
  OrderBettors() { settle(); }

  /// `odds` are each guesser's chance of what came, over the shuffle's.
  void bet(const PerGuesser& odds) {
    for (std::size_t s = 0; s < kOrderShares.size(); ++s) {
      for (std::size_t g = 0; g < kGuessers; ++g) {
        recent_[s][g] *= 1 - kOrderShares[s] + kOrderShares[s] * odds[g];
      }
    }
    if (++unsettled_ == kRowsPerLogarithm) {
      settle();
    }
  }

  double log_average() {
    settle();
    double most = logs_[0][0];
    for (const PerGuesser& logs : logs_) {
      most = std::max(most, std::ranges::max(logs));
    }
    double sum = 0;
    for (const PerGuesser& logs : logs_) {
      for (const double log : logs) {
        sum += std::exp(log - most);
      }
    }
    return most + std::log(kWeightOfSorted * std::exp(logs_[0][0] - most) +
                           (1 - kWeightOfSorted) * sum / (kOrderShares.size() * kGuessers));
  }

 private:
  void settle() {
    for (std::size_t s = 0; s < kOrderShares.size(); ++s) {
      for (std::size_t g = 0; unsettled_ > 0 && g < kGuessers; ++g) {
        logs_[s][g] += std::log(recent_[s][g]);
      }
      recent_[s].fill(1);
    }
    unsettled_ = 0;
  }

  std::array<PerGuesser, kOrderShares.size()> recent_{};
  std::array<PerGuesser, kOrderShares.size()> logs_{};
  std::size_t unsettled_ = 0;
};

/// What the guessers know of one value.
struct Value {
  std::uint32_t left = 0;
  std::uint32_t follower = kNone;
  std::array<std::uint32_t, kWindows.size()> in_window{};
};

PerGuesser odds_at(const std::vector<std::uint32_t>& rows, std::size_t row,
                   const std::vector<Value>& values) {
  const Value& value = values[rows[row]];
  const double surprise = static_cast<double>(rows.size() - row) / value.left;
  // A guesser with nothing to name, or whose value has run out, sides with the shuffle.
  const auto naming = [&](std::uint32_t guess) {
    return guess == kNone || values[guess].left == 0
               ? 1
               : static_cast<double>(guess == rows[row]) * surprise;
  };
  PerGuesser odds{};
  for (std::size_t lag = 1; lag <= kLags; ++lag) {
    odds[lag - 1] = naming(row >= lag ? rows[row - lag] : kNone);
  }
  odds[kLags] = naming(row > 0 ? values[rows[row - 1]].follower : kNone);
  for (std::size_t w = 0; w < kWindows.size(); ++w) {
    // The shuffle's law counts as one more row of the window.
    odds[kLags + 1 + w] =
        (value.in_window[w] * surprise + 1) / static_cast<double>(std::min(row, kWindows[w]) + 1);
  }
  return odds;
}

void pass_row(const std::vector<std::uint32_t>& rows, std::size_t row, std::vector<Value>& values) {
  --values[rows[row]].left;
  if (row > 0) {
    values[rows[row - 1]].follower = rows[row];
  }
  for (std::size_t w = 0; w < kWindows.size(); ++w) {
    ++values[rows[row]].in_window[w];
    if (row >= kWindows[w]) {
      --values[rows[row - kWindows[w]]].in_window[w];
    }
  }
}

constexpr std::size_t kRunRows = 64;
constexpr std::size_t kMostSampledRows = 512 * kRunRows;

template <typename Key>
std::uint32_t number_of(std::unordered_map<Key, std::uint32_t>& numbers, const Key& key) {
  return numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size())).first->second;
}

}  // namespace

double evidence_of_order(const std::vector<std::vector<std::uint32_t>>& sequences,
                         std::uint32_t values) {
  OrderBettors bettors;
  std::vector<Value> known(values);
  for (const std::vector<std::uint32_t>& rows : sequences) {
    for (const std::uint32_t value : rows) {
      ++known[value].left;
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      bettors.bet(odds_at(rows, row, known));
      pass_row(rows, row, known);
    }
    for (const std::uint32_t value : rows) {
      known[value] = {};
    }
  }
  return bettors.log_average();
}

void RowOrder::add_rows(std::size_t worker, std::span<const std::size_t> tuples) {
  std::vector<Extent>& extents = extents_[worker];
  std::uint64_t row = rows_;
  for (const std::size_t tuple : tuples) {
    if (tuple == extents.size()) [[unlikely]] {
      extents.push_back({.first = row});
    }
    extents[tuple].last = row++;
    ++extents[tuple].rows;
  }
  while (!tuples.empty()) {
    const auto run =
        tuples.first(std::min<std::size_t>(tuples.size(), kRunRows - rows_ % kRunRows));
    if (rows_ / kRunRows % stride_ == 0) {
      // The run that finds the sample full has an even place in it, so it stays wanted.
      if (sample_.size() == kMostSampledRows) {
        halve_sample();
      }
      for (const std::size_t tuple : run) {
        sample_.push_back({worker, tuple});
      }
    }
    rows_ += run.size();
    tuples = tuples.subspan(run.size());
  }
}

void RowOrder::halve_sample() {
  for (std::size_t i = 0; i < sample_.size() / 2; ++i) {
    sample_[i] = sample_[i + i / kRunRows * kRunRows];
  }
  sample_.resize(sample_.size() / 2);
  stride_ *= 2;
}

bool RowOrder::follows(const Reader& column, double false_alarms) const {
  if (stride_ == 1) {
    return sample_has_pattern(column, false_alarms);
  }
  // The second test has no slack in its bound, and on so many rows needs little of the allowance.
  return sample_has_pattern(column, 0.9 * false_alarms) ||
         has_confined_value(column, 0.1 * false_alarms);
}

bool RowOrder::sample_has_pattern(const Reader& column, double false_alarms) const {
  std::unordered_map<std::string_view, std::uint32_t> values;
  std::unordered_map<std::uint32_t, std::uint32_t> strata;
  std::vector<std::vector<std::uint32_t>> sequences;
  for (const Sampled& row : sample_) {
    const Reading reading = column(row.worker, row.tuple);
    const std::uint32_t stratum = number_of(strata, reading.stratum);
    sequences.resize(strata.size());
    sequences[stratum].push_back(number_of(values, reading.cell));
  }
  return evidence_of_order(sequences, static_cast<std::uint32_t>(values.size())) >=
         -std::log(false_alarms);
}

/// A sample can miss a rare value whose rows all lie together.
bool RowOrder::has_confined_value(const Reader& column, double false_alarms) const {
  std::unordered_map<std::string_view, Extent> values;
  const std::uint32_t stratum = column(sample_.front().worker, sample_.front().tuple).stratum;
  for (std::size_t worker = 0; worker < extents_.size(); ++worker) {
    for (std::size_t tuple = 0; tuple < extents_[worker].size(); ++tuple) {
      const Reading reading = column(worker, tuple);
      if (reading.stratum != stratum) {
        // The value may be confined only because its kept cells are.
        return false;
      }
      const Extent& part = extents_[worker][tuple];
      Extent& whole = values.try_emplace(reading.cell, Extent{.first = part.first}).first->second;
      whole = {std::min(whole.first, part.first), std::max(whole.last, part.last),
               whole.rows + part.rows};
    }
  }
  // A shuffle puts n rows within a share f of the table with a chance of at most n f^(n - 1).
  return std::ranges::any_of(values, [&](const auto& value) {
    const Extent& extent = value.second;
    const auto n = static_cast<double>(extent.rows);
    const double f =
        static_cast<double>(extent.last - extent.first) / static_cast<double>(rows_ - 1);
    return n * std::pow(f, n - 1) * static_cast<double>(values.size()) <= false_alarms;
  });
}

}  // namespace leakbound
