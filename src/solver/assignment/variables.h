#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/assignment/layout.h"
#include "solver/assignment/pricing.h"

namespace leakbound {

/// What each column of the program stands for. Columns join and leave it only through this class.
class ProgramVariables {
 public:
  /// Gives an empty `program` its first columns, among them the moves of `start`. The layout and
  /// the program must outlive this.
  ProgramVariables(const ProgramLayout& layout, LinearProgram& program, const Mixture& start);

  /// `idle` is zero, or nothing for variables that must not be dropped.
  void add_mixture(const Mixture& mixture, std::optional<int> idle = 0);
  void add_moves(const std::vector<Move>& moves, std::optional<int> idle = 0);
  void add_pieces(const std::vector<LinearProgram::Column>& pieces, std::optional<int> idle = 0);
  void choose_first_basis(const MoveCosts& costs);
  /// Lets the first moves be dropped like any other, now that there is a feasible basis.
  void release_first_moves();
  void drop_idle();

  /// The solver counts cost in units of `cost_unit`.
  void set_costs(const MoveCosts& costs, double cost_unit);
  [[nodiscard]] double current_cost(const MoveCosts& costs) const;
  [[nodiscard]] Mixture mixture_of(std::span<const double> values) const;
  [[nodiscard]] const KnownMoves& known_moves() const { return known_; }

 private:
  struct Variable {
    enum class Kind { kMove, kUnplaced, kPiece };
    Kind kind = Kind::kMove;
    Move move{};
    /// The rounds in a row that made no use of it, or nothing if it must not be dropped.
    std::optional<int> idle{};
  };

  void add_first_pieces();
  void add_unplaced();
  [[nodiscard]] double cost_of(const Variable& variable, const MoveCosts& costs) const;

  const ProgramLayout& layout_;
  LinearProgram& program_;
  std::vector<Variable> variables_;
  KnownMoves known_;
};

}  // namespace leakbound
