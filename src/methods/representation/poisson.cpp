// The method "poisson" has three steps:
//
// 1. It races on what is left of P(Y|S), takes the best race with all the weight that fits, and
//    repeats until nothing is left. If the work runs out first, a greedy peeling finishes.
// 2. On a small source, a linear program weighs those functions, the intervals of "frl", and the
//    winners of further races. It stops when a round of races brings no gain, or the work is spent.
// 3. It keeps the best of the first step, the intervals and the program. Both bounds of Lemma 2
//    are then checked, since a finite sample does not promise them.

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/outputs.h"
#include "methods/representation/race.h"
#include "solver/core/linear_program.h"

// The function that a race gives is independent of S, and its law meets Lemma 2's bound. But that
// law can spread over as many as |Y|^|S| functions, and the frequencies in a sample of races give
// each P(y|s) only roughly, so as weights they would leak. The races therefore choose the
// functions, and the weights are worked out to give each P(y|s) exactly.

namespace leakbound::representation {
namespace {

// The work allowed at an effort of 1: for the races on the remainder, and for the program.
constexpr double kRemainderWork = 1e10;
constexpr double kWeighingWork = 3e9;
// With more rows than this, or more rows times entries in a column, the program does not get far
// within that work.
constexpr std::size_t kMostWeighedCells = 3000;
constexpr std::size_t kMostWeighedEntries = 15'000;
constexpr std::size_t kRacesInRound = 4096;
// A function joins the program if its reduced cost is below minus this many nats.
constexpr double kWorthEntering = 1e-8;
// Below this a weight is an error of the program.
constexpr double kNoiseWeight = 1e-14;

// Finds the weights w >= 0 of a growing set of functions that leave the least H(Y|U):
//
//     minimise the sum of w(f) H(f(S)), subject to the sum of w(f) over f(s) = y being P(y|s).
class Weighing {
 public:
  explicit Weighing(const Joint& joint)
      : joint_(joint), masses_(joint.columns.size()), program_(rows_for(joint)) {
    std::uint32_t first = 0;
    for (const Sparse& row : joint.rows) {
      first_row_.push_back(first);
      first += static_cast<std::uint32_t>(row.size());
    }
  }

  void add(const std::vector<Function>& functions) {
    std::vector<LinearProgram::Column> columns;
    const std::size_t before = functions_.size();
    for (const Function& function : functions) {
      if (const auto [place, is_new] = known_.insert(function); is_new) {
        functions_.push_back(&*place);
        columns.push_back(column_of(function));
      }
    }
    program_.add_columns(columns);
    for (std::size_t column = before; column < functions_.size(); ++column) {
      program_.set_cost(column, cost_of(*functions_[column]));
    }
  }

  bool solve(LinearProgram::Method method, Budget& budget) {
    return program_.solve(method, budget);
  }

  // Runs a round of races, and returns the functions that would improve the last optimum most.
  std::vector<Function> promising(Race& race, Budget& budget) {
    std::set<std::pair<double, Function>> best;
    for (std::size_t run = 0; run < kRacesInRound && !budget.exhausted(); ++run) {
      Function function = race.run(joint_.rows);
      budget.spend(race.work(joint_.cells));
      double reduced = cost_of(function);
      for (const Entry& entry : column_of(function)) {
        reduced -= program_.duals()[entry.index];
      }
      if (reduced < -kWorthEntering && !known_.contains(function)) {
        best.emplace(reduced, std::move(function));
      }
      if (best.size() > joint_.cells) {
        best.erase(std::prev(best.end()));
      }
    }
    std::vector<Function> functions;
    functions.reserve(best.size());
    for (const auto& [reduced, function] : best) {
      functions.push_back(function);
    }
    return functions;
  }

  // Peeling makes up for the program's errors, so that the weights add up to each P(y|s).
  [[nodiscard]] Representation weighed(Budget& budget) const {
    const std::vector<double> weights = program_.refined_values(budget);
    Representation found;
    for (std::size_t column = 0; column < weights.size(); ++column) {
      if (weights[column] > kNoiseWeight) {
        found.functions.push_back(*functions_[column]);
        found.weights.push_back(weights[column]);
      }
    }
    return by_peeling(joint_, found);
  }

 private:
  static std::vector<LinearProgram::Row> rows_for(const Joint& joint) {
    std::vector<LinearProgram::Row> rows;
    for (const Sparse& row : joint.rows) {
      for (const Entry& entry : row) {
        rows.push_back({entry.value, entry.value});
      }
    }
    return rows;
  }

  [[nodiscard]] LinearProgram::Column column_of(const Function& function) const {
    LinearProgram::Column column;
    for (const std::uint32_t s : joint_.secrets) {
      const Sparse& row = joint_.rows[s];
      const auto place = std::lower_bound(row.begin(), row.end(), Entry{function[s], 0});
      column.push_back({first_row_[s] + static_cast<std::uint32_t>(place - row.begin()), 1});
    }
    return column;
  }

  double cost_of(const Function& function) { return entropy_of_image(function, prior_, masses_); }

  const Joint& joint_;
  Sparse prior_ = to_sparse(joint_.secret_prior);
  std::vector<double> masses_;
  std::vector<std::uint32_t> first_row_;  // Of the program, for each secret value.
  std::set<Function> known_;
  std::vector<const Function*> functions_;  // One for each column, pointing into `known_`.
  LinearProgram program_;
};

// The best weights for the functions of `starts` and of further races. Each start is a feasible
// point. Nothing is returned if the work runs out before the first optimum.
std::optional<Representation> reweighed(const Joint& joint,
                                        const std::vector<Representation>& starts, Race& race,
                                        Control& control) {
  const double work = kWeighingWork * control.effort();
  Budget budget = Budget::silent(control, work);
  Weighing weighing(joint);
  for (const Representation& start : starts) {
    weighing.add(start.functions);
  }
  if (!weighing.solve(LinearProgram::Method::kDual, budget)) {
    return std::nullopt;
  }
  // The primal method stays feasible, so what it has reached can be used wherever it stops.
  for (bool goes_on = true; goes_on;) {
    const std::vector<Function> entering = weighing.promising(race, budget);
    weighing.add(entering);
    goes_on = !entering.empty() && weighing.solve(LinearProgram::Method::kPrimal, budget);
    control.report("weighing the races", std::min(budget.spent() / work, 1.0));
  }
  Budget refining = Budget::silent(control, kWeighingWork);
  return weighing.weighed(refining);
}

// H(Y) less the mean of H(f(S)) over some races. It depends on neither the effort nor the time.
double estimated_race_bits(const Joint& joint) {
  constexpr std::size_t kMostRaces = 20'000;
  constexpr std::size_t kLeastRaces = 32;
  constexpr std::size_t kCellsInAll = 20'000'000;
  const std::size_t races = std::clamp(kCellsInAll / joint.cells, kLeastRaces, kMostRaces);
  const Sparse prior = to_sparse(joint.secret_prior);
  std::vector<double> masses(joint.columns.size());
  Race race(joint.columns.size());
  double nats = 0;
  for (std::size_t run = 0; run < races; ++run) {
    nats += entropy_of_image(race.run(joint.rows), prior, masses);
  }
  return std::max(joint.entropies.useful_bits - nats / static_cast<double>(races) / kNatsPerBit,
                  0.0);
}

}  // namespace

PoissonRepresentation by_poisson_races(const Joint& joint, Control& control) {
  Race race(joint.columns.size());
  Budget budget(control, kRemainderWork * control.effort());
  RacedRemainder raced = by_racing_the_remainder(joint, race, budget);
  std::vector<Representation> candidates;
  candidates.push_back(std::move(raced.representation));
  if (joint.cells * joint.rows.size() <= kMostFunctionEntries) {
    candidates.push_back(by_intervals(joint.rows));
  }
  if (joint.cells <= kMostWeighedCells &&
      joint.cells * joint.secrets.size() <= kMostWeighedEntries) {
    if (auto weighed = reweighed(joint, candidates, race, control)) {
      candidates.push_back(std::move(*weighed));
    }
  }

  const std::size_t most_outputs = representation_formulas(joint, 0).sfrl_outputs;
  std::size_t best = 0;
  double best_bits = measures_of(joint, candidates[0]).information_bits;
  for (std::size_t other = 1; other < candidates.size(); ++other) {
    const double bits = measures_of(joint, candidates[other]).information_bits;
    if (bits > best_bits && candidates[other].weights.size() <= most_outputs) {
      best = other;
      best_bits = bits;
    }
  }
  require_strong(joint, best_bits);
  return {.representation = std::move(candidates[best]),
          .races = race.runs(),
          .race_estimate_bits = estimated_race_bits(joint),
          .unraced_share = raced.unraced_share};
}

}  // namespace leakbound::representation
