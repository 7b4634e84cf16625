#include "solver/search/solve_binary.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "solver/pricers/pair_pricer.h"
#include "solver/pricers/pricers.h"
#include "solver/search/clusters.h"

namespace leakbound {
namespace {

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
