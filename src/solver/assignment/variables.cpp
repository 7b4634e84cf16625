#include "solver/assignment/variables.h"

#include <algorithm>

namespace leakbound {
namespace {

constexpr int kLongestIdle = 3;
// A move this much dearer than the whole solution is as good as forbidden to the solver.
constexpr double kLargestCost = 1e10;
// A share below this is the solver's noise.
constexpr double kLeastShare = 1e-14;

}  // namespace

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

ProgramVariables::ProgramVariables(const ProgramLayout& layout, LinearProgram& program,
                                   const Mixture& start)
    : layout_(layout), program_(program), known_(layout.source.inputs()) {
  add_first_pieces();
  if (layout.goal != AssignmentGoal::kLeastCost) {
    add_unplaced();
  }
  // Until there is a feasible basis, only these variables keep the program feasible.
  add_mixture(start, std::nullopt);
}

void ProgramVariables::add_first_pieces() {
  std::vector<LinearProgram::Column> columns;
  std::vector<std::pair<std::size_t, std::size_t>> basis;
  for (std::size_t v = 0; v < layout_.outputs; ++v) {
    for (const auto& piece : layout_.model.first_pieces()) {
      if (piece.basic_for) {
        basis.emplace_back(columns.size(), layout_.row_of(v, *piece.basic_for));
      }
      columns.push_back(layout_.placed(v, piece.column));
      variables_.push_back({.kind = Variable::Kind::kPiece});
    }
  }
  program_.add_columns(columns);
  for (const auto& [column, row] : basis) {
    program_.make_basic(column, row);
  }
}

void ProgramVariables::add_unplaced() {
  std::vector<LinearProgram::Column> columns;
  for (std::uint32_t x = 0; x < layout_.source.inputs(); ++x) {
    columns.push_back({{x, 1}});
    variables_.push_back({.kind = Variable::Kind::kUnplaced, .move = {x, 0}});
  }
  program_.add_columns(columns);
}

void ProgramVariables::add_mixture(const Mixture& mixture, std::optional<int> idle) {
  std::vector<Move> moves;
  std::vector<LinearProgram::Column> pieces;
  for (std::uint32_t v = 0; v < mixture.size(); ++v) {
    for (const auto& entry : mixture[v]) {
      moves.push_back({entry.index, v});
    }
    if (layout_.model.is_curved() && !mixture[v].empty()) {
      for (auto& piece : layout_.model.pieces_for(lifts_of(layout_.source, mixture[v]))) {
        pieces.push_back(layout_.placed(v, std::move(piece.column)));
      }
    }
  }
  add_moves(moves, idle);
  add_pieces(pieces, idle);
}

void ProgramVariables::add_moves(const std::vector<Move>& moves, std::optional<int> idle) {
  std::vector<LinearProgram::Column> columns;
  for (const Move move : moves) {
    auto& known = known_[move.input];
    const auto position = std::lower_bound(known.begin(), known.end(), move.output);
    if (position != known.end() && *position == move.output) {
      continue;
    }
    known.insert(position, move.output);
    columns.push_back(layout_.column_of(move));
    variables_.push_back({.move = move, .idle = idle});
  }
  program_.add_columns(columns);
}

void ProgramVariables::add_pieces(const std::vector<LinearProgram::Column>& pieces,
                                  std::optional<int> idle) {
  variables_.insert(variables_.end(), pieces.size(),
                    {.kind = Variable::Kind::kPiece, .idle = idle});
  program_.add_columns(pieces);
}

// With each input on its cheapest move no reduced cost is negative, so the dual method can start,
// and it has work to do only at the outputs that break the bound.
void ProgramVariables::choose_first_basis(const MoveCosts& costs) {
  std::vector<std::pair<double, std::size_t>> cheapest(layout_.source.inputs(), {kForbidden, 0});
  for (std::size_t column = 0; column < variables_.size(); ++column) {
    const Variable& variable = variables_[column];
    if (variable.kind != Variable::Kind::kPiece) {
      auto& best = cheapest[variable.move.input];
      best = std::min(best, {cost_of(variable, costs), column});
    }
  }
  for (std::size_t x = 0; x < cheapest.size(); ++x) {
    program_.make_basic(cheapest[x].second, x);
  }
}

void ProgramVariables::release_first_moves() {
  for (Variable& variable : variables_) {
    if (variable.kind == Variable::Kind::kMove && !variable.idle) {
      variable.idle = 0;
    }
  }
}

void ProgramVariables::drop_idle() {
  std::vector<int> dropped;
  std::vector<Variable> kept;
  for (std::size_t column = 0; column < variables_.size(); ++column) {
    Variable variable = variables_[column];
    if (variable.idle) {
      const bool useful = program_.is_basic(column) || program_.values()[column] != 0;
      variable.idle = useful ? 0 : *variable.idle + 1;
    }
    if (variable.idle <= kLongestIdle) {
      kept.push_back(variable);
      continue;
    }
    dropped.push_back(static_cast<int>(column));
    if (variable.kind == Variable::Kind::kMove) {
      std::erase(known_[variable.move.input], variable.move.output);
    }
  }
  variables_ = std::move(kept);
  program_.remove_columns(dropped);
}

double ProgramVariables::cost_of(const Variable& variable, const MoveCosts& costs) const {
  switch (variable.kind) {
    case Variable::Kind::kMove:
      return layout_.source.mass[variable.move.input] * costs.of(variable.move);
    case Variable::Kind::kUnplaced:
      return layout_.unplaced_cost(variable.move.input);
    case Variable::Kind::kPiece:
      break;
  }
  return 0;
}

void ProgramVariables::set_costs(const MoveCosts& costs, double cost_unit) {
  for (std::size_t column = 0; column < variables_.size(); ++column) {
    program_.set_cost(
        column,
        std::min(cost_of(variables_[column], costs) / cost_unit * layout_.scale, kLargestCost));
  }
}

double ProgramVariables::current_cost(const MoveCosts& costs) const {
  const auto values = program_.values();
  double total = 0;
  for (std::size_t column = 0; column < variables_.size(); ++column) {
    if (values[column] > kLeastShare) {
      total += values[column] * cost_of(variables_[column], costs);
    }
  }
  return total;
}

Mixture ProgramVariables::mixture_of(std::span<const double> values) const {
  Mixture mixture(layout_.outputs);
  for (std::size_t column = 0; column < variables_.size(); ++column) {
    const auto [x, v] = variables_[column].move;
    if (variables_[column].kind == Variable::Kind::kMove && values[column] > kLeastShare) {
      mixture[v].push_back({x, layout_.source.mass[x] * values[column]});
    }
  }
  for (auto& output : mixture) {
    output = compacted(std::move(output));
  }
  return mixture;
}

}  // namespace leakbound
