#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/optimum.h"
#include "methods/representation/outputs.h"
#include "solver/master/master.h"

// Lemma 2 is proven by drawing U from a Poisson process (see race.h). That U is a feasible point
// of the linear program for h0, so the program's optimum meets the same bound. Where the
// solver stops short of the optimum, nothing promises that, and so the bound is always checked.

namespace leakbound::representation {
namespace {

// Below this a weight is an error of the solver.
constexpr double kLeastWeight = 1e-12;
constexpr double kVertexWork = 1e10;

// An output that leaves Y open for some secret is cut into functions, which can only keep more.
Representation functions_of(const Joint& joint, const Mixture& mixture) {
  const std::vector<Cell> cells = cells_of(joint);
  std::map<Function, double> weights;
  for (const Sparse& output : mixture) {
    std::vector<Sparse> rows(joint.rows.size());
    for (const auto& [x, mass] : output) {
      rows[cells[x].secret].push_back({cells[x].useful, mass});
    }
    if (std::ranges::any_of(joint.secrets, [&](auto s) { return rows[s].empty(); })) {
      continue;
    }
    const Representation pieces = by_intervals(rows);
    for (std::size_t u = 0; u < pieces.weights.size(); ++u) {
      weights[pieces.functions[u]] += pieces.weights[u] * sum(output);
    }
  }
  Representation result;
  for (const auto& [function, weight] : weights) {
    if (weight > kLeastWeight) {
      result.functions.push_back(function);
      result.weights.push_back(weight);
    }
  }
  // Peeling makes up for the solver's errors, so that the weights add up to each P(y|s).
  return by_peeling(joint, result);
}

class Contest {
 public:
  explicit Contest(const Joint& joint)
      : joint_(joint),
        promised_(representation_formulas(joint, 0)),
        best_{{}, {-1, zero_leakage_formulas(joint).u2_bits}} {}

  void enter(Representation representation) {
    const double bits = measures_of(joint_, representation).information_bits;
    if (bits > best_.h0.lower_bits && representation.weights.size() <= promised_.sfrl_outputs) {
      best_ = {std::move(representation), {bits, std::max(bits, best_.h0.upper_bits)}};
    }
  }

  void enter_solver(Control& control) {
    const Solution solution = solve_joint(joint_, Access::kObserved, 0, control);
    enter(from_solver(joint_, solution.mixture, control));
    const double most = joint_.entropies.useful_bits - solution.bound.uncertainty / kNatsPerBit;
    best_.h0.upper_bits = std::clamp(most, best_.h0.lower_bits, best_.h0.upper_bits);
  }

  [[nodiscard]] bool is_decided() const {
    return best_.h0.upper_bits - best_.h0.lower_bits < 1e-12;
  }

  StrongRepresentation winner() && {
    require_strong(joint_, best_.h0.lower_bits);
    return std::move(best_);
  }

 private:
  const Joint& joint_;
  RepresentationBounds promised_;
  StrongRepresentation best_;
};

}  // namespace

void require_strong(const Joint& joint, double information_bits) {
  const double excess = excess_from(joint, {information_bits, information_bits}).upper_bits;
  const double allowed = representation_formulas(joint, 0).sfrl_excess_bits;
  if (excess > allowed) {
    throw Unmet(fmt::format(
        "I(S;U|Y) within Lemma 2's {:.4g} bits, and the least found on this table is {:.4g}",
        allowed, excess));
  }
}

Representation from_solver(const Joint& joint, const Mixture& mixture, Control& control) {
  Representation found = functions_of(joint, mixture);
  if (found.weights.size() <= representation_formulas(joint, 0).sfrl_outputs) {
    return found;
  }
  // Solving in blocks leaves a few more functions than the lemma allows. A vertex of the program
  // over those same functions has few enough, and keeps no less.
  const Source source = source_of(joint, Access::kObserved);
  PosteriorMaster master({source, Region::point()}, mixture_of(joint, found));
  Budget budget(control, kVertexWork * std::max(control.effort(), 1.0));
  master.solve(budget);
  master.refine();
  return functions_of(joint, master.mixture());
}

StrongRepresentation strongest(const Joint& joint, Control& control) {
  Contest contest(joint);
  contest.enter(by_peeling(joint));
  if (!contest.is_decided() && joint.cells * joint.rows.size() <= kMostFunctionEntries) {
    contest.enter(by_intervals(joint.rows));
  }
  if (!contest.is_decided() && is_quick_to_solve(joint)) {
    contest.enter_solver(control);
  }
  return std::move(contest).winner();
}

}  // namespace leakbound::representation
