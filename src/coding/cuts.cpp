#include "coding/cuts.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace leakbound {
namespace {

/// Cut i lies just before value i, and has the weight `below[i]` under it. This is the cut after
/// `first` and before `last` whose weight is nearest `goal`.
std::size_t nearest_cut(const std::vector<double>& below, std::size_t first, std::size_t last,
                        double goal) {
  const double* const start = below.data();
  const auto above =
      static_cast<std::size_t>(std::lower_bound(start + first + 1, start + last - 1, goal) - start);
  return above > first + 1 && goal - below[above - 1] <= below[above] - goal ? above - 1 : above;
}

/// Adds the cut whose lighter side is heaviest. Some bin must have two values.
void split_a_bin(const std::vector<double>& below, std::set<std::size_t>& cuts) {
  std::size_t best = 0;
  double best_side = -1;
  for (auto end = std::next(cuts.begin()); end != cuts.end(); ++end) {
    const std::size_t first = *std::prev(end);
    if (*end - first < 2) {
      continue;
    }
    const std::size_t cut = nearest_cut(below, first, *end, (below[first] + below[*end]) / 2);
    const double side = std::min(below[cut] - below[first], below[*end] - below[cut]);
    if (side > best_side) {
      best = cut;
      best_side = side;
    }
  }
  cuts.insert(best);
}

}  // namespace

std::vector<Decimal> quantile_edges(const WeightedValues& values, std::size_t bins, bool rounded) {
  std::vector<const Decimal*> sorted;
  std::vector<double> below{0};
  Weight sum;
  for (const auto& [value, weight] : values) {
    sorted.push_back(&value);
    below.push_back((sum += weight).to_double());
  }
  bins = std::min(bins, sorted.size());
  std::set<std::size_t> cuts{0, sorted.size()};
  for (std::size_t bin = 1; bin < bins; ++bin) {
    const double goal = below.back() * static_cast<double>(bin) / static_cast<double>(bins);
    cuts.insert(nearest_cut(below, 0, sorted.size(), goal));
  }
  // A very common value swallows several quantiles. The other values get the bins that it frees.
  while (cuts.size() <= bins) {
    split_a_bin(below, cuts);
  }
  std::vector<Decimal> edges;
  for (const std::size_t cut : cuts) {
    if (cut > 0 && cut < sorted.size()) {
      edges.push_back(rounded ? roundest_between(*sorted[cut - 1], *sorted[cut]) : *sorted[cut]);
    }
  }
  return edges;
}

std::vector<Decimal> without_thin_bins(const std::vector<Decimal>& edges,
                                       const WeightedValues& values, std::uint64_t fewest) {
  std::vector<std::uint64_t> rows(edges.size() + 1);
  for (const auto& [value, weight] : values) {
    const auto bin = std::upper_bound(edges.begin(), edges.end(), value) - edges.begin();
    rows[static_cast<std::size_t>(bin)] += *weight.count();
  }
  std::vector<Decimal> kept;
  std::uint64_t open_rows = rows.front();
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    if (open_rows >= fewest) {
      kept.push_back(edges[edge]);
      open_rows = 0;
    }
    open_rows += rows[edge + 1];
  }
  if (open_rows < fewest && !kept.empty()) {
    kept.pop_back();
  }
  return kept;
}

}  // namespace leakbound
