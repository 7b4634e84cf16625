#include "design/population/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "certify/bound_rows.h"
#include "certify/confidence_set.h"
#include "certify/population.h"
#include "certify/strata.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound::population {
namespace {

certify::Inputs inputs_of(const Problem& problem, const NumberedCounts& numbered) {
  certify::Inputs inputs{
      union_of({problem.useful, numbered.observed() ? problem.secret : Columns{}}),
      {},
      problem.useful};
  for (std::size_t x = 0; x < numbered.source.inputs(); ++x) {
    Cells& cells = inputs.tuples.emplace_back(numbered.useful_values[numbered.useful_of[x]]);
    if (numbered.observed()) {
      const Cells& secret = numbered.secret_values[numbered.secret_of[x]];
      cells.insert(cells.end(), secret.begin(), secret.end());
    }
  }
  return inputs;
}

std::vector<Range> ranges_of(const std::vector<certify::Limits>& limits) {
  constexpr auto kUnit = static_cast<double>(certify::kCertain);
  std::vector<Range> ranges;
  ranges.reserve(limits.size());
  for (const auto& [low, high] : limits) {
    ranges.push_back({static_cast<double>(low) / kUnit, static_cast<double>(high) / kUnit});
  }
  return ranges;
}

Regions regions_for(const Criterion& criterion) {
  // Wide enough for the two programs' tolerances.
  constexpr double kMargin = 100 * kDesignMargin;
  Regions regions = regions_of(criterion);
  regions.aimed = region_of(criterion, kMargin);
  if (region_of(criterion, 2 * kMargin).is_point()) {
    regions.aimed = Region::point();
  } else {
    regions.accepted = region_of(criterion, kMargin / 2);
  }
  // Steeper cuts than these would be beyond the simplex method.
  for (Region* region : {&regions.aimed, &regions.accepted}) {
    const double slack = region == &regions.aimed ? 1 : 2;
    region->highest = std::min(region->highest, 1e6 * slack);
    region->lowest = region->lowest > 0 ? std::max(region->lowest, 1e-6 / slack) : 0;
  }
  return regions;
}

View view_of(const certify::ConfidenceSet& set, const Criterion& criterion) {
  View view{regions_for(criterion), ranges_of(set.prior), {}};
  std::ranges::transform(set.inputs, std::back_inserter(view.inputs), ranges_of);
  for (const auto& [group_of, chances] : set.groupings) {
    view.groupings.push_back({group_of, {}});
    std::ranges::transform(chances, std::back_inserter(view.groupings.back().chances), ranges_of);
  }
  return view;
}

/// The prior within `ranges` that gives `values` the greatest mean.
std::vector<double> worst_prior(const std::vector<Range>& ranges,
                                const std::vector<double>& values) {
  std::vector<double> prior;
  std::vector<std::size_t> open;
  double left = 1;
  for (const auto& [low, high] : ranges) {
    if (high > low) {
      open.push_back(prior.size());
    }
    prior.push_back(low);
    left -= low;
  }
  std::ranges::stable_sort(open, [&](auto a, auto b) { return values[a] > values[b]; });
  for (const std::size_t s : open) {
    const double more = std::clamp(left, 0.0, ranges[s].high - ranges[s].low);
    prior[s] += more;
    left -= more;
  }
  return prior;
}

/// Finds cuts on one view's part of a profile.
class Cutter {
 public:
  Cutter(Profile profile, const std::vector<Range>& prior)
      : profile_(std::move(profile)), prior_(prior) {}

  [[nodiscard]] std::vector<Cut> cuts(const Region& region) const {
    std::vector<Cut> found;
    if (region.shape == Region::Shape::kBall) {
      found.push_back(distance(region.level));
    }
    for (std::size_t s = 0; s < prior_.size() && region.shape != Region::Shape::kBall; ++s) {
      // A secret value that the weights give no one is asked for nothing.
      if (prior_[s].high == 0) {
        continue;
      }
      if (region.shape == Region::Shape::kRatio) {
        found.push_back(ratio(s, region.lowest));
      } else {
        found.push_back(excess(s, 1, region.highest));
        found.push_back(excess(s, -1, region.lowest));
      }
    }
    std::erase_if(found, [&](const Cut& cut) { return dot(cut, profile_) <= 0; });
    return found;
  }

 private:
  /// sign * (P(u|s) - factor * P(u)), under the distribution that makes it greatest.
  [[nodiscard]] Cut excess(std::size_t s, double sign, double factor) const {
    const double of_mean = -sign * factor;
    const auto with_own_end = [&](std::size_t own_end) {
      const auto position = [&](std::size_t other) {
        return 2 * other + (other == s ? own_end : static_cast<std::size_t>(of_mean > 0));
      };
      std::vector<double> terms(prior_.size());
      for (std::size_t other = 0; other < terms.size(); ++other) {
        terms[other] = of_mean * profile_[position(other)];
      }
      const std::vector<double> prior = worst_prior(prior_, terms);
      Cut cut(profile_.size());
      for (std::size_t other = 0; other < terms.size(); ++other) {
        cut[position(other)] = of_mean * prior[other];
      }
      cut[position(s)] += sign;
      return cut;
    };
    return greater(with_own_end(0), with_own_end(1));
  }

  /// lowest * P(u|other) - P(u|s), for the likeliest other value.
  [[nodiscard]] Cut ratio(std::size_t s, double lowest) const {
    Cut cut(profile_.size());
    std::size_t likeliest = s;
    for (std::size_t other = 0; other < prior_.size(); ++other) {
      if (other != s && (likeliest == s || profile_[2 * other + 1] > profile_[2 * likeliest + 1])) {
        likeliest = other;
      }
    }
    cut[2 * likeliest + 1] = likeliest == s ? 0 : lowest;
    cut[2 * s] = -1;
    return cut;
  }

  /// P(u) (l1 - level), which is the mean over s of |P(u|s) - P(u)| - level * P(u).
  [[nodiscard]] Cut distance(double level) const {
    std::vector<Cut> terms;
    std::vector<double> values;
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      terms.push_back(greater(excess(s, 1, 1 + level), excess(s, -1, 1 - level)));
      values.push_back(dot(terms.back(), profile_));
    }
    const std::vector<double> prior = worst_prior(prior_, values);
    Cut cut(profile_.size());
    for (std::size_t s = 0; s < prior.size(); ++s) {
      add_scaled(cut, terms[s], prior[s]);
    }
    return cut;
  }

  [[nodiscard]] Cut greater(Cut a, Cut b) const {
    return dot(a, profile_) >= dot(b, profile_) ? std::move(a) : std::move(b);
  }

  Profile profile_;
  const std::vector<Range>& prior_;
};

}  // namespace

std::vector<View> views_of(const Counts& counts, const Problem& problem,
                           const NumberedCounts& numbered) {
  const certify::Inputs inputs = inputs_of(problem, numbered);
  std::vector<View> views;
  const std::vector<BoundRows> bounds = split_by_bound(
      counts, secret_bounds(problem.secret, problem.criterion, problem.separately), problem.given);
  const double each = confidence_per_stratum(problem.confidence.value(), bounds.size());
  for (const BoundRows& rows : bounds) {
    const auto samples =
        certify::samples_of(rows.counts, rows.bound.secret, inputs, problem.survey_weight);
    for (const certify::ConfidenceSet& set : certify::confidence_sets(samples, each)) {
      views.push_back(view_of(set, rows.bound.criterion));
    }
  }
  return views;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_scaled(std::vector<double>& sum, const std::vector<double>& term, double factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] += factor * term[i];
  }
}

std::vector<Cut> cuts_against(const Profile& profile, Region Regions::*which,
                              const std::vector<View>& views) {
  std::vector<Cut> cuts;
  std::ptrdiff_t offset = 0;
  for (const View& view : views) {
    const auto first = profile.begin() + offset;
    const std::ptrdiff_t width = 2 * std::ssize(view.prior);
    for (const Cut& part : Cutter({first, first + width}, view.prior).cuts(view.regions.*which)) {
      std::ranges::copy(part, cuts.emplace_back(profile.size()).begin() + offset);
    }
    offset += width;
  }
  return cuts;
}

}  // namespace leakbound::population
