#include "solver/search/clusters.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leakbound {

Clusters::Clusters(const Source& source, const Line& line, std::vector<double> cuts)
    : source_(source), line_(line), cuts_(std::move(cuts)), cluster_of_(source.inputs()) {
  std::size_t first = 0;
  for (std::size_t rank = 1; rank <= source.inputs(); ++rank) {
    if (rank == source.inputs() || segment_of(at(rank)) != segment_of(at(first))) {
      runs_.push_back(run(first, rank));
      first = rank;
    }
  }
}

// A position exactly on a cut is a segment of its own.
std::size_t Clusters::segment_of(double position) const {
  const auto [first, end] = std::equal_range(cuts_.begin(), cuts_.end(), position);
  return (first - cuts_.begin()) + (end - cuts_.begin());
}

// Interpolation errs by the width squared times the prices' curvature, which grows as 1 over the
// distance from a cut.
Clusters::Run Clusters::run(std::size_t first, std::size_t end) const {
  if (end - first == 1) {
    return {first, end, -1};
  }
  const double width = at(end - 1) - at(first);
  double distance = HUGE_VAL;
  for (const double cut : cuts_) {
    distance = std::min(distance, std::abs(at(first) + width / 2 - cut));
  }
  double mass = 0;
  for (std::size_t rank = first; rank < end; ++rank) {
    mass += source_.mass[line_.order[rank]];
  }
  return {first, end, width > 0 ? mass * width * width / (distance * (1 + distance)) : 0};
}

void Clusters::refine(std::size_t count) {
  const auto finer = [](const Run& a, const Run& b) { return a.coarseness < b.coarseness; };
  std::make_heap(runs_.begin(), runs_.end(), finer);
  while (runs_.size() < std::min(count, source_.inputs())) {
    std::pop_heap(runs_.begin(), runs_.end(), finer);
    const Run widest = runs_.back();
    runs_.pop_back();
    std::size_t middle = widest.first + 1;
    while (middle + 1 < widest.end && 2 * at(middle) < at(widest.first) + at(widest.end - 1)) {
      ++middle;
    }
    for (const Run& half : {run(widest.first, middle), run(middle, widest.end)}) {
      runs_.push_back(half);
      std::push_heap(runs_.begin(), runs_.end(), finer);
    }
  }
  std::sort(runs_.begin(), runs_.end(),
            [](const Run& a, const Run& b) { return a.first < b.first; });
  build();
}

void Clusters::build() {
  coarse_ = {};
  coarse_.secret_prior = source_.secret_prior;
  for (const Run& cluster : runs_) {
    Sparse members;
    for (std::size_t rank = cluster.first; rank < cluster.end; ++rank) {
      const std::uint32_t x = line_.order[rank];
      members.push_back({x, source_.mass[x]});
      cluster_of_[x] = static_cast<std::uint32_t>(coarse_.inputs());
    }
    coarse_.mass.push_back(sum(members));
    coarse_.lifts.push_back(to_sparse(lifts_of(source_, members)));
  }
}

Sparse Clusters::spread(const Sparse& masses) const {
  Sparse members;
  for (const auto& [c, mass] : masses) {
    for (std::size_t rank = runs_[c].first; rank < runs_[c].end; ++rank) {
      const std::uint32_t x = line_.order[rank];
      members.push_back({x, mass * (source_.mass[x] / coarse_.mass[c])});
    }
  }
  return compacted(std::move(members));
}

Sparse Clusters::gathered(const Sparse& masses) const {
  std::vector<double> totals(runs_.size());
  for (const auto& [x, mass] : masses) {
    totals[cluster_of_[x]] += mass;
  }
  return to_sparse(totals);
}

Prices Clusters::interpolated(const Prices& prices) const {
  const std::vector<double> centre = Line(coarse_).position;
  Prices result{std::vector<double>(source_.inputs()), prices.leakage};
  for (std::size_t x = 0; x < source_.inputs(); ++x) {
    const std::size_t c = cluster_of_[x];
    const auto is_beside = [&](std::size_t other) {
      return other < runs_.size() && centre[other] != centre[c] &&
             segment_of(at(runs_[other].first)) == segment_of(at(runs_[c].first));
    };
    const double offset = line_.position[x] - centre[c];
    const std::size_t toward = offset < 0 ? c - 1 : c + 1;
    const std::size_t other = is_beside(toward) ? toward : 2 * c - toward;
    const double slope =
        is_beside(other) ? (prices.inputs[other] - prices.inputs[c]) / (centre[other] - centre[c])
                         : 0;
    result.inputs[x] = prices.inputs[c] + slope * offset;
  }
  return result;
}

}  // namespace leakbound
