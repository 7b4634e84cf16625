#include "design/population/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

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

}  // namespace leakbound::population
