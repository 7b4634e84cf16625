#include "solver/search/solve_binary.h"

#include <algorithm>
#include <iterator>

#include "solver/pricers/pair_pricer.h"
#include "solver/pricers/pricers.h"

namespace leakbound {
namespace {

/// Runs of neighbouring inputs on the line, each standing in for its members in a smaller problem.
class Clusters {
 public:
  /// No cluster crosses one of `cuts`, and clusters are finest near them, where prices bend most.
  Clusters(const Source& source, const Line& line, std::vector<double> cuts);

  /// Splits clusters until there are `count`, or each is one input.
  void refine(std::size_t count);

  /// One input per cluster.
  [[nodiscard]] const Source& coarse() const { return coarse_; }
  /// Masses of clusters, spread over their members in proportion.
  [[nodiscard]] Sparse spread(const Sparse& masses) const;
  /// Masses of inputs, added up by cluster.
  [[nodiscard]] Sparse gathered(const Sparse& masses) const;
  /// Prices for the inputs, interpolated between those of the clusters.
  [[nodiscard]] Prices interpolated(const Prices& prices) const;

 private:
  // A range of positions in the line's order.
  struct Run {
    std::size_t first;
    std::size_t end;
    double coarseness;
  };

  [[nodiscard]] double at(std::size_t rank) const { return line_.position[line_.order[rank]]; }
  [[nodiscard]] std::size_t segment_of(double position) const;
  [[nodiscard]] Run run(std::size_t first, std::size_t end) const;
  void build();

  const Source& source_;
  const Line& line_;
  std::vector<double> cuts_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> cluster_of_;
  Source coarse_;
};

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

// A mechanism in outline: what is released unchanged, and the masses that meet at each posterior.
// match_pairs() fills in the rest, for clusters or for inputs alike.
struct Plan {
  Sparse unchanged;
  std::vector<Sparse> meetings;

  template <typename Convert>
  [[nodiscard]] Plan converted(const Convert& convert) const {
    Plan result{convert(unchanged), {}};
    std::transform(meetings.begin(), meetings.end(), std::back_inserter(result.meetings), convert);
    return result;
  }

  [[nodiscard]] Mixture mixture(const Line& line) const {
    Mixture outputs;
    for (const Entry& entry : unchanged) {
      outputs.push_back({entry});
    }
    for (const Sparse& meeting : meetings) {
      Mixture pairs = meeting.empty() ? Mixture{} : match_pairs(line, meeting);
      std::move(pairs.begin(), pairs.end(), std::back_inserter(outputs));
    }
    return outputs;
  }
};

Plan plan_of(const Line& line, const Mixture& mixture) {
  Plan plan;
  std::vector<std::pair<double, const Sparse*>> mixed;
  for (const Sparse& output : mixture) {
    if (output.size() == 1) {
      plan.unchanged.push_back(output[0]);
    } else {
      mixed.emplace_back(dot(output, line.position) / sum(output), &output);
    }
  }
  std::stable_sort(mixed.begin(), mixed.end(), [](auto a, auto b) { return a.first < b.first; });
  double last = -1;
  for (const auto& [position, output] : mixed) {
    if (position > last * (1 + 1e-13)) {
      plan.meetings.emplace_back();
      last = position;
    }
    plan.meetings.back().insert(plan.meetings.back().end(), output->begin(), output->end());
  }
  return plan.converted(compacted);
}

std::vector<double> cuts_of(const Source& source, const Line& line, const Region& region) {
  const double prior = source.secret_prior[line.rare];
  const auto [lowest, highest] = region.lift_range(prior);
  return region.is_per_output() ? std::vector{lowest, highest} : std::vector{lowest, 1.0, highest};
}

struct Level {
  Plan plan;
  Prices prices;
};

Level solve_level(const Clusters& clusters, const Regions& regions, const Plan& start,
                  Budget& budget) {
  const Source& coarse = clusters.coarse();
  const Line line(coarse);
  const Plan coarse_start = start.converted([&](const Sparse& s) { return clusters.gathered(s); });
  ColumnGeneration search(coarse, regions, coarse_start.mixture(line),
                          pricers_for(coarse, regions, budget.control().threads()));
  search.run(budget, 0);
  return {plan_of(line, search.mixture()).converted([&](const Sparse& s) {
            return clusters.spread(s);
          }),
          clusters.interpolated(search.prices())};
}

}  // namespace

Solution solve_binary(const Source& source, const Regions& regions, Budget& budget) {
  constexpr std::size_t kFirstClusters = 300;
  constexpr std::size_t kLargeSource = 3000;
  const bool is_average = !regions.aimed.is_per_output();
  // Tangents to the divergence leave a gap of their own, so finer clusters would not close it.
  const double enough = is_average ? 5e-4 : kClosedGap;
  const Line line(source);
  Clusters clusters(source, line, cuts_of(source, line, regions.aimed));
  PairPricer prover(source, regions.stated,
                    source.inputs() > kLargeSource ? Purpose::kQuickProof : Purpose::kProof);

  const Plan independent{{}, {to_sparse(source.mass)}};
  Plan plan = independent;
  Solution best{plan.mixture(line)};
  for (std::size_t count = kFirstClusters; !budget.exhausted(); count *= 3) {
    clusters.refine(count);
    Level level = solve_level(clusters, regions, is_average ? independent : plan, budget);
    Mixture mixture = level.plan.mixture(line);
    // A cluster released unchanged leaks a little more than its average did.
    const double excess =
        is_average ? mean_divergence(source, regions.aimed, mixture) - regions.accepted.level : 0;
    if (excess > 0 && 4 * excess < regions.aimed.level) {
      Regions reduced = regions;
      reduced.aimed.level -= 1.5 * excess;
      level = solve_level(clusters, reduced, independent, budget);
      mixture = level.plan.mixture(line);
    }
    if (is_accepted(source, regions.accepted, mixture) || !is_average) {
      if (uncertainty(source, mixture) < uncertainty(source, best.mixture)) {
        best.mixture = std::move(mixture);
        plan = level.plan;
      }
    }
    best.bound.improve({bound_from_prices(source, regions.stated, level.prices, prover, budget),
                        "pricing every value and pair of values"});
    if (count >= source.inputs() ||
        uncertainty(source, best.mixture) - best.bound.uncertainty < enough) {
      break;
    }
  }
  return best;
}

}  // namespace leakbound
