//     minimise or maximise  the sum of f_x over the set
//     subject to            lower_u <= sum_x f_x P(u|x) <= upper_u    for each output u
//                           sum_x f_x = 1,  f >= 0

#include <algorithm>
#include <limits>

#include "audit/estimate/block.h"
#include "solver/assignment/linear_program.h"

namespace leakbound {

std::vector<Limits> share_ranges(const Block& block, const std::vector<Limits>& outputs,
                                 const std::vector<InputSet>& sets) {
  // Shares are scaled to be near 1, so that the solver's tolerance is small beside them.
  const auto scale = static_cast<double>(block.channel.size());
  std::vector<LinearProgram::Row> rows;
  rows.reserve(outputs.size() + 1);
  for (const Limits& limits : outputs) {
    rows.push_back({limits.lower * scale, limits.upper * scale});
  }
  rows.push_back({scale, scale});
  std::vector<LinearProgram::Column> columns = block.channel;
  for (LinearProgram::Column& column : columns) {
    column.push_back({static_cast<std::uint32_t>(outputs.size()), 1});
  }
  LinearProgram program(rows);
  program.add_columns(columns);

  Control control;
  Budget budget = Budget::silent(control, std::numeric_limits<double>::infinity());
  // Where the solver fails, `widest` is true all the same.
  const auto extreme = [&](const InputSet& set, double cost, double widest) {
    for (const std::uint32_t x : set) {
      program.set_cost(x, cost);
    }
    const bool solved = program.solve(LinearProgram::Method::kPrimal, budget);
    double sum = 0;
    for (const std::uint32_t x : set) {
      sum += program.values()[x];
      program.set_cost(x, 0);
    }
    return solved ? std::clamp(sum / scale, 0.0, 1.0) : widest;
  };
  std::vector<Limits> ranges;
  ranges.reserve(sets.size());
  for (const InputSet& set : sets) {
    ranges.push_back({extreme(set, 1, 0), extreme(set, -1, 1)});
  }
  return ranges;
}

}  // namespace leakbound
