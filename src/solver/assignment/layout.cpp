#include "solver/assignment/layout.h"

namespace leakbound {

ProgramLayout::ProgramLayout(const Source& of, const Demands& demands, std::size_t values,
                             AssignmentGoal aim)
    : source(of),
      output_mass(demands.output_mass),
      outputs(values),
      goal(aim),
      scale(static_cast<double>(of.inputs())),
      model(of.secret_prior, demands.regions, scale) {}

// input x:  sum_v k(v|x) = 1
// then each output's copy of the model, and the row that the copies share
// mass v:   sum_x P(x) k(v|x) = P(v), when that is demanded
std::vector<LinearProgram::Row> ProgramLayout::all_rows() const {
  std::vector<LinearProgram::Row> rows(source.inputs(), {1, 1});
  for (std::size_t v = 0; v < outputs; ++v) {
    rows.insert(rows.end(), model.rows().begin(), model.rows().end());
  }
  rows.push_back(model.shared_row());
  for (const double mass : output_mass) {
    // Once all is placed, no output can fall short unless another has too much.
    rows.push_back({goal != AssignmentGoal::kLeastCost ? -kForbidden : mass * scale, mass * scale});
  }
  return rows;
}

std::uint32_t ProgramLayout::row_of(std::size_t output, std::size_t model_row) const {
  const std::size_t size = model.rows().size();
  return static_cast<std::uint32_t>(
      source.inputs() + (model_row == size ? outputs * size : output * size + model_row));
}

std::uint32_t ProgramLayout::mass_row(std::size_t output) const {
  return static_cast<std::uint32_t>(shared_row() + 1 + output);
}

LinearProgram::Column ProgramLayout::placed(std::size_t output, LinearProgram::Column piece) const {
  for (auto& entry : piece) {
    entry.index = row_of(output, entry.index);
  }
  return piece;
}

LinearProgram::Column ProgramLayout::column_of(Move move) const {
  const double mass = source.mass[move.input] * scale;
  LinearProgram::Column column{{move.input, 1}};
  // P(v|s) = sum_x P(x) lift(s,x) k(v|x)
  for (const auto& [s, lift] : source.lifts[move.input]) {
    column.push_back({row_of(move.output, s), mass * lift});
  }
  if (!output_mass.empty()) {
    column.push_back({mass_row(move.output), mass});
  }
  return column;
}

double ProgramLayout::unplaced_cost(std::size_t input) const {
  if (goal == AssignmentGoal::kLeastCost) {
    return kForbidden;
  }
  return goal == AssignmentGoal::kPlaceAll ? 1 / scale : source.mass[input];
}

}  // namespace leakbound
