#include "release/checks/row_order.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "release/checks/order_evidence.h"

namespace leakbound {
namespace {

constexpr std::size_t kRunRows = 64;
constexpr std::size_t kMostSampledRows = 512 * kRunRows;

template <typename Key>
std::uint32_t number_of(std::unordered_map<Key, std::uint32_t>& numbers, const Key& key) {
  return numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size())).first->second;
}

}  // namespace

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
