#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "design/accuracy/accuracy.h"
#include "design/core/finish.h"
#include "design/core/plan.h"
#include "design/designer.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

// Utility at the limit is reached only to within the solver's margins.
constexpr double kLimitSlack = 1e-7;

// Close to `value`, in few digits, so that the answer is a number that a person can type again.
double tidied(double value) { return std::stod(fmt::format("{:.6g}", value)); }

class EpsilonSearch {
 public:
  EpsilonSearch(const CodedProblem& coded, double goal, const DesignOptions& options)
      : prepared_{coded.counts, coded.coding, number_counts(coded.counts, coded.problem)},
        problem_(coded.problem),
        control_(options),
        is_loss_(problem_.utility == Utility::kAccuracy) {
    const double limit = is_loss_ ? least_possible_loss(problem_, prepared_.numbered)
                                  : most_information_bits(coded.counts, problem_);
    if (is_loss_ ? goal < limit - kLimitSlack : goal > limit + kLimitSlack) {
      throw InputError(
          is_loss_
              ? fmt::format("no epsilon keeps the loss to {}; the least is {:.7g}", goal, limit)
              : fmt::format("no epsilon keeps {} bits; there are only {:.7g} to keep", goal,
                            limit));
    }
    goal_ = is_loss_ ? -std::max(goal, limit + kLimitSlack) : std::min(goal, limit - kLimitSlack);
  }

  /// The utility at `epsilon` less the goal.
  double surplus(double epsilon) {
    problem_.criterion.epsilon = epsilon;
    std::optional<Design> found;
    try {
      found = design_prepared(prepared_, problem_, control_);
    } catch (const ConflictingDemands&) {
      return -HUGE_VAL;
    }
    const auto [utility, most] = yield_of(*found);
    if (most < goal_) {
      proven_too_small = std::max(proven_too_small, epsilon);
    }
    is_exact = found->status == Status::kOptimal;
    if (utility >= goal_) {
      best = std::move(found);
    }
    return utility - goal_;
  }

  [[nodiscard]] bool was_stopped() const { return control_.was_stopped(); }

  std::optional<Design> best;
  double proven_too_small = 0;
  bool is_exact = true;

 private:
  PreparedCounts prepared_;
  Problem problem_;
  Control control_;
  bool is_loss_;
  double goal_ = 0;  // As a utility, so that more is better.
};

struct Probe {
  double epsilon;
  double surplus;
};

// False position, with the Illinois rule against one end staying put.
void narrow(EpsilonSearch& search, Probe low, Probe high) {
  constexpr int kMostProbes = 60;
  bool last_reached = true;
  for (int probe = 0; probe < kMostProbes && !search.was_stopped(); ++probe) {
    const double width = high.epsilon - low.epsilon;
    // Where a design is not proven optimal, its own gap outweighs any further digits.
    if (width <= (search.is_exact ? 3e-5 : 1e-2) * high.epsilon + 1e-12) {
      return;
    }
    const bool is_informative = std::isfinite(low.surplus) && high.surplus > 2 * kLimitSlack;
    const double share = is_informative ? low.surplus / (low.surplus - high.surplus) : 0.5;
    double epsilon = tidied(low.epsilon + std::clamp(share, 0.02, 0.98) * width);
    if (epsilon <= low.epsilon || epsilon >= high.epsilon) {
      epsilon = tidied(low.epsilon + width / 2);
    }
    const Probe next{epsilon, search.surplus(epsilon)};
    const bool reached = next.surplus >= 0;
    (reached ? high : low) = next;
    (reached ? low : high).surplus /= reached == last_reached ? 2 : 1;
    last_reached = reached;
  }
}

}  // namespace

LeastEpsilon least_epsilon(const Counts& counts, const Problem& problem, double goal,
                           const DesignOptions& options) {
  constexpr double kLargestEpsilon = 1e16;
  Problem open = problem;
  open.criterion.epsilon = 0;
  if (open.criterion.epsilon_lower || open.criterion.epsilon_upper) {
    throw InputError(
        "the least epsilon is one number, so it takes no separate lower or upper bound");
  }
  if (problem.method != "optimal") {
    throw InputError(
        "the least epsilon is found only by method optimal; give the method an epsilon");
  }
  validate(open);
  validate(options);
  if (!std::isfinite(goal) || goal < 0) {
    throw InputError(fmt::format("the utility to keep is {}, but must be zero or more", goal));
  }
  const CodedProblem coded = code_problem(counts, open);
  EpsilonSearch search(coded, goal, options);
  Probe low{0, search.surplus(0)};
  Probe high = low;
  while (high.surplus < 0) {
    if (search.was_stopped()) {
      throw Error(
          fmt::format("the search was stopped before any epsilon reached {}; allow more time, or "
                      "design at a chosen epsilon",
                      goal));
    }
    if (high.epsilon >= kLargestEpsilon) {
      throw InputError(fmt::format(
          "no epsilon was found that reaches {}; ask for less, or relax the other demands", goal));
    }
    low = high;
    const double epsilon =
        high.epsilon == 0 ? 0.1 : tidied(high.epsilon * std::max(4.0, high.epsilon / 4));
    high = {epsilon, search.surplus(epsilon)};
  }
  narrow(search, low, high);
  search.best->cut_short = search.was_stopped();
  add_table_remarks(coded, *search.best);
  open.criterion.epsilon = search.proven_too_small;
  return {std::move(*search.best), canonical(open.criterion).epsilon};
}

}  // namespace leakbound
