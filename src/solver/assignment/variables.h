#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/source.h"
#include "solver/assignment/move_costs.h"
#include "solver/assignment/output_model.h"
#include "solver/assignment/pricing.h"
#include "solver/core/linear_program.h"
#include "solver/regions/region.h"

namespace leakbound {

/// What a mechanism with a fixed set of outputs must meet.
struct Demands {
  Regions regions;
  /// P(v) for each output. Empty when the outputs may have any probabilities.
  std::vector<double> output_mass{};
};

enum class AssignmentGoal {
  kLeastCost,
  /// Places as much of each input as it can, and minimises the mean share left over. That is
  /// zero exactly when the demands can be met. Costs count only for what they forbid.
  kPlaceAll,
  /// The same, but it minimises the probability left over.
  kPlaceMost,
};

/// The rows of the program for a kernel k(v|x), and the column of any variable.
struct ProgramLayout {
  ProgramLayout(const Source& of, const Demands& demands, std::size_t values, AssignmentGoal aim);

  [[nodiscard]] std::vector<LinearProgram::Row> all_rows() const;
  [[nodiscard]] std::uint32_t row_of(std::size_t output, std::size_t model_row) const;
  [[nodiscard]] std::uint32_t shared_row() const { return row_of(0, model.rows().size()); }
  [[nodiscard]] std::uint32_t mass_row(std::size_t output) const;
  /// A piece of the model, in this output's copy of it.
  [[nodiscard]] LinearProgram::Column placed(std::size_t output, LinearProgram::Column piece) const;
  [[nodiscard]] LinearProgram::Column column_of(Move move) const;
  [[nodiscard]] double unplaced_cost(std::size_t input) const;

  const Source& source;
  std::vector<double> output_mass;
  std::size_t outputs;
  AssignmentGoal goal;
  /// Probability is counted in units of 1 / scale, so that the solver's absolute tolerances mean
  /// the same at any size.
  double scale;
  OutputModel model;
};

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
