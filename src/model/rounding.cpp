#include "model/rounding.h"

#include <algorithm>

#include "leakbound/error.h"
#include "model/columns.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

KernelRow rounded_row(Cells input, const Sparse& masses) {
  if (masses.empty()) {
    throw Error("the solver left a value without an output");
  }
  KernelRow row{std::move(input), {}, {}};
  std::uint64_t total = 0;
  for (const auto& [output, share] : normalised(masses)) {
    // A tiny share may be all that keeps a lift from zero, so none is rounded away.
    const auto weight = static_cast<std::uint64_t>(
        std::max(std::round(share * static_cast<double>(kKernelDenominator)), 1.0));
    row.outputs.push_back(output);
    row.weights.push_back(weight);
    total += weight;
  }
  // The largest weight feels the correction least.
  std::uint64_t& largest = *std::max_element(row.weights.begin(), row.weights.end());
  largest = largest + kKernelDenominator - total;
  return row;
}

}  // namespace

MechanismSpec roles_of(const Problem& problem) {
  MechanismSpec roles;
  roles.secret = problem.secret;
  roles.useful = problem.useful;
  roles.target = problem.target;
  roles.criterion = problem.criterion;
  roles.keep = problem.keep;
  roles.survey_weight = problem.survey_weight;
  roles.confidence = problem.confidence;
  roles.priority = problem.priority;
  roles.method = problem.method;
  copy_several_bounds(problem, roles);
  return roles;
}

MechanismSpec rounded_spec(const Problem& problem, const NumberedCounts& numbered,
                           const Mixture& mixture, Columns columns, std::vector<Cells> outputs) {
  MechanismSpec spec = roles_of(problem);
  spec.keep.clear();
  spec.reads = numbered.observed() ? union_of({problem.useful, problem.secret}) : problem.useful;
  spec.columns = std::move(columns);
  spec.outputs = std::move(outputs);
  std::vector<Sparse> rows(numbered.source.inputs());
  for (std::uint32_t u = 0; u < mixture.size(); ++u) {
    for (const auto& [x, mass] : mixture[u]) {
      rows[x].push_back({u, mass});
    }
  }
  for (std::size_t x = 0; x < rows.size(); ++x) {
    Cells input = numbered.useful_values[numbered.useful_of[x]];
    if (numbered.observed()) {
      const Cells& secret = numbered.secret_values[numbered.secret_of[x]];
      input.insert(input.end(), secret.begin(), secret.end());
    }
    spec.kernel.push_back(rounded_row(std::move(input), rows[x]));
  }
  return spec;
}

MechanismSpec unlabelled_spec(const Problem& problem, const NumberedCounts& numbered,
                              const Mixture& mixture) {
  std::vector<Cells> outputs;
  outputs.reserve(mixture.size());
  for (std::size_t u = 0; u < mixture.size(); ++u) {
    outputs.push_back({std::to_string(u)});
  }
  return rounded_spec(problem, numbered, mixture, {unused_name("group", problem.useful)},
                      std::move(outputs));
}

MechanismSpec value_spec(const Problem& problem, const NumberedCounts& numbered,
                         const Mixture& mixture) {
  Mixture released;
  std::vector<Cells> outputs;
  for (std::size_t v = 0; v < mixture.size(); ++v) {
    if (!mixture[v].empty()) {
      released.push_back(mixture[v]);
      outputs.push_back(numbered.useful_values[v]);
    }
  }
  return rounded_spec(problem, numbered, released, problem.useful, std::move(outputs));
}

Mixture rounded_mixture(const MechanismSpec& spec, const NumberedCounts& numbered, bool by_value) {
  const auto& values = numbered.useful_values;
  std::vector<std::size_t> positions;
  positions.reserve(spec.outputs.size());
  for (const Cells& output : spec.outputs) {
    positions.push_back(by_value ? std::ranges::lower_bound(values, output) - values.begin()
                                 : std::ssize(positions));
  }
  Mixture mixture(by_value ? values.size() : positions.size());
  for (std::uint32_t x = 0; x < spec.kernel.size(); ++x) {
    const KernelRow& row = spec.kernel[x];
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      const double share =
          static_cast<double>(row.weights[i]) / static_cast<double>(kKernelDenominator);
      mixture[positions[row.outputs[i]]].push_back({x, numbered.source.mass[x] * share});
    }
  }
  return mixture;
}

}  // namespace leakbound
