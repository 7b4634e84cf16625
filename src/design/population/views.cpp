#include "design/population/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "certify/confidence_set.h"
#include "certify/population.h"
#include "leakbound/error.h"
#include "model/columns.h"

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

View exact_view(const Counts& counts, const Columns& secret, const NumberedCounts& numbered,
                const certify::Inputs& inputs) {
  std::map<Cells, std::size_t> input_numbers;
  for (std::size_t x = 0; x < inputs.tuples.size(); ++x) {
    input_numbers.emplace(inputs.tuples[x], x);
  }
  const auto& values = numbered.secret_values;
  const auto number_of = [&](const Cells& value) {
    return std::ranges::lower_bound(values, value) - values.begin();
  };
  View view{std::vector<Range>(values.size()),
            std::vector(values.size(), std::vector<Range>(inputs.tuples.size()))};
  std::vector<double> totals(values.size());
  for (const auto& [value, weight] : counts.select(secret)) {
    totals[number_of(value)] = weight.to_double();
    const double share = weight.to_double() / counts.total().to_double();
    view.prior[number_of(value)] = {share, share};
  }
  const Columns columns = union_of({secret, inputs.reads});
  const auto secret_at = find_columns(columns, secret);
  const auto input_at = find_columns(columns, inputs.reads);
  for (const auto& [cells, weight] : counts.select(columns)) {
    const auto s = number_of(pick(cells, secret_at));
    const double share = weight.to_double() / totals[s];
    if (!std::isnormal(share) || !std::isnormal(view.prior[s].low)) {
      throw InputError("some survey weights are too small to design for; round them to zero");
    }
    view.inputs[s][input_numbers.at(pick(cells, input_at))] = {share, share};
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
      found.push_back(region.is_polytope() ? distance(region.level) : tangent(region));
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

  /// The plane that touches a curved region where the way from the prior to this output leaves it.
  [[nodiscard]] Cut tangent(const Region& region) const {
    std::vector<double> prior;
    double chance = 0;
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      prior.push_back(prior_[s].low);
      chance += prior[s] * profile_[2 * s];
    }
    std::vector<double> lifts(prior.size());
    const auto is_allowed_at = [&](double way) {
      for (std::size_t s = 0; s < lifts.size(); ++s) {
        lifts[s] = 1 + way * (profile_[2 * s] / chance - 1);
      }
      return region.allows(lifts, prior);
    };
    Cut cut(profile_.size());
    if (chance <= 0 || is_allowed_at(1)) {
      return cut;
    }
    double inside = 0;
    double outside = 1;
    for (int halving = 0; halving < 50; ++halving) {
      const double middle = (inside + outside) / 2;
      (is_allowed_at(middle) ? inside : outside) = middle;
    }
    double offset = 0;
    for (std::size_t s = 0; s < lifts.size(); ++s) {
      offset += prior[s] * lifts[s] * region.divergence.slope(lifts[s]);
    }
    for (std::size_t s = 0; s < lifts.size(); ++s) {
      cut[2 * s] = prior[s] * (region.divergence.slope(lifts[s]) - offset);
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
  if (problem.confidence) {
    const auto samples = certify::samples_of(counts, problem.secret, inputs, problem.survey_weight);
    for (const auto& set : certify::confidence_sets(samples, *problem.confidence)) {
      View& view = views.emplace_back();
      view.prior = ranges_of(set.prior);
      for (const auto& limits : set.inputs) {
        view.inputs.push_back(ranges_of(limits));
      }
      for (const auto& [group_of, chances] : set.groupings) {
        view.groupings.push_back({group_of, {}});
        std::ranges::transform(chances, std::back_inserter(view.groupings.back().chances),
                               ranges_of);
      }
    }
    return views;
  }
  if (numbered.secret_values.size() * inputs.tuples.size() > certify::kMostSampleCells) {
    throw InputError(fmt::format(
        "{} secret values times {} inputs are too many for survey weights, where the limit is {}; "
        "bin numbers into ranges or name fewer columns",
        numbered.secret_values.size(), inputs.tuples.size(), certify::kMostSampleCells));
  }
  views.push_back(exact_view(counts, problem.secret, numbered, inputs));
  views.push_back(exact_view(survey_weighted(counts, problem.survey_weight.value()), problem.secret,
                             numbered, inputs));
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

std::vector<Cut> cuts_against(const Profile& profile, const Region& region,
                              const std::vector<View>& views) {
  const auto width = std::ssize(profile) / std::ssize(views);
  std::vector<Cut> cuts;
  for (std::ptrdiff_t view = 0; view < std::ssize(views); ++view) {
    const auto first = profile.begin() + view * width;
    for (const Cut& part : Cutter({first, first + width}, views[view].prior).cuts(region)) {
      std::ranges::copy(part, cuts.emplace_back(profile.size()).begin() + view * width);
    }
  }
  return cuts;
}

}  // namespace leakbound::population
