// A mechanism writes the prior over its inputs as a mixture of posteriors, one for each output,
// and loses H(T|U), their mean entropy. That is a linear program with a row for each input and a
// column for each allowed posterior. Entropy is concave, so only extreme posteriors matter, and
// they are generated as needed. Each step is described in its own file:
//
// 1. pooling.h makes one input of each class of values that say the same.
// 2. starts.h gives a feasible mixture, and blocks.h improves it in parts if the source is large.
//    master/soft_master.h supplies the first columns where the simplex method's prices are too
//    extreme to guide a search.
// 3. master/master.h mixes the known columns, and pricers/ looks for better ones at its prices.
//    solve_binary.h, two_secrets.h and dense/ take the cases that have a better method.
// 4. branching.h turns the prices into a bound on the optimum. Each node's bound is recomputed from
//    its multipliers, so an inexact solve weakens it but cannot falsify it. simple_bounds.h has the
//    bounds that hold at any size.
//
// The search aims slightly inside the privacy bound, so that rounding to integer weights does not
// break it. An output that the check still refuses is merged into another, which never raises a
// convex criterion.
//
// Along a curve, each search starts from the last one's mixture. It gets all of the usual work
// while the gaps close, a quarter while searches end early, and otherwise a tenth. A proof by
// branching gets a sixteenth of its usual work, or an eighth once that has proven nothing.

#include "solver/search/solve.h"

#include <fmt/format.h>

#include <algorithm>

#include "leakbound/error.h"
#include "solver/core/maps.h"
#include "solver/dense/many_secrets.h"
#include "solver/dense/staircase.h"
#include "solver/pricers/pricers.h"
#include "solver/search/blocks.h"
#include "solver/search/branching.h"
#include "solver/search/simple_bounds.h"
#include "solver/search/solve_binary.h"
#include "solver/search/two_secrets.h"

namespace leakbound {
namespace {

// The work allowed at an effort of 1. It grows with the alphabets, but more slowly than they do.
double search_work(const Source& source, const Region& region) {
  // Here a search that runs to its end is a proof, which is worth waiting for.
  if (has_map_structure(source) && region.is_polytope() && source.secrets() <= 8 &&
      source.inputs() <= 5000) {
    return 5e10;
  }
  return std::min(5e9 + 1e6 * static_cast<double>(source.inputs()), 3e10) +
         1e8 * static_cast<double>(std::min(source.secrets(), source.inputs()));
}
constexpr double kProofWork = 5e9;
constexpr double kRaisedProofShare = 0.125;
// Up to about this size branching can close the gap, and is given the work to do so.
constexpr std::size_t kMostInputsToClose = 40;
constexpr double kClosingWork = 2e10;
// Branching on a target's values gets nowhere when there are more than about this many.
constexpr std::size_t kMostTargetsToBranch = 64;
constexpr std::size_t kMostInputsToSeed = 80;
// The rounds of random restarts before a local search gives up.
constexpr int kPatience = 8;
// A proof of up to about this many inputs times secret values takes about as long as those rounds,
// and finds whatever they would have. It is tried after only a few.
constexpr std::size_t kMostEntriesToProveEarly = 250;
constexpr int kEarlyPatience = 2;
// In nats. A gap that is left this wide was beyond branching, and a cruder bound may do better.
constexpr double kWideGap = 0.2;

bool is_proven_early(const Source& source, const Region& stated) {
  return stated.is_polytope() && !source.has_target() && source.inputs() <= kMostInputsToClose &&
         source.inputs() * source.secrets() <= kMostEntriesToProveEarly;
}

Solution prove_by_branching(const Source& source, const Regions& regions, ColumnGeneration& search,
                            const SolverTrail& trail, Budget& searching) {
  constexpr int kMostAttempts = 20;
  Control& control = searching.control();
  const bool can_close = regions.stated.is_polytope() &&
                         (source.inputs() <= kMostInputsToClose || source.has_target());
  const bool must_close = can_close && source.inputs() <= kMostInputsToClose;
  const double share = must_close && trail.is_proven ? 1 : trail.proof_share;
  Budget proving(control, control.effort() * share * (must_close ? kClosingWork : kProofWork));
  Bound bound;
  for (int attempt = 0; attempt < kMostAttempts && !proving.exhausted(); ++attempt) {
    const double before = uncertainty(source, search.mixture());
    const Branching branching =
        bound_by_branching(source, regions.stated, search.prices(), can_close, proving);
    bound.improve({branching.uncertainty, "branch and bound on the dual prices"});
    const bool was_early = attempt == 0 && is_proven_early(source, regions.stated);
    if (before - bound.uncertainty < kClosedGap || (branching.hints.empty() && !was_early)) {
      break;
    }
    // Branching has met posteriors that the local search missed, or that search has rounds left.
    const Prices old_prices = search.prices();
    search.run(searching, kPatience, branching.hints);
    if (!regions.stated.is_polytope() || search.prices().inputs == old_prices.inputs) {
      break;
    }
  }
  return {search.mixture(), bound};
}

// The posteriors of a very thin region are so nearly dependent that the simplex method can fail on
// them, while those that leak nothing, which are exactly dependent, give it no trouble.
bool is_thin(const Region& region) {
  return !region.is_point() && !region.several && region.inner_boxes()[0].highest < 1 + 1e-3;
}

Solution solve_pooled(const Source& source, Regions regions, Control& control, Goal goal,
                      SolverTrail& trail);

Mixture good_start(const Source& source, const Regions& regions, Control& control) {
  SolverTrail fresh;
  return solve_pooled(source, regions, control, Goal::kStart, fresh).mixture;
}

// Takes the footings of `trail`, but leaves the one of a search over all inputs.
BlockStart start_for(const Source& source, const Regions& regions, SolverTrail& trail,
                     Budget& budget) {
  if (trail.footings.size() == 1) {
    // A search that runs out of work hardly leaves its start, which must not be a stale one.
    BlockStart start{trail.footings[0].mixture};
    keep_better(source, start.mixture, fresh_start(source, regions, budget.control()));
    return start;
  }
  if (trail.footings.size() > 1) {
    BlockStart start = resume_in_blocks(source, regions, std::exchange(trail.footings, {}), budget);
    start.can_continue = false;
    return start;
  }
  BlockStart start = solve_in_blocks(source, regions, budget);
  if (start.can_continue && !regions.aimed.is_polytope() && !regions.aimed.several &&
      source.secrets() > 2 && source.inputs() <= kMostInputsToSeed) {
    // Vertices are surer to find than smooth minima, and those of a box within are a good start.
    for (const Region& box : regions.aimed.inner_boxes()) {
      keep_better(source, start.mixture,
                  good_start(source, {box, regions.accepted, box}, budget.control()));
    }
  }
  return start;
}

// With many secret values the master refines and prunes what moving all outputs at once has found.
BlockStart best_start(const Source& source, const Regions& regions, Goal goal, SolverTrail& trail,
                      Budget& budget) {
  const double share = trail.search_share;
  BlockStart start = start_for(source, regions, trail, budget);
  if (goal == Goal::kOptimum && !is_thin(regions.aimed)) {
    improve_jointly(source, regions, share, budget.control(), start.mixture);
  }
  return start;
}

// After a search over all inputs, for which `usual_work` is a whole effort.
void leave_trail(Footing whole, BlockStart start, const Budget& budget, double usual_work,
                 SolverTrail& trail) {
  constexpr double kQuickShare = 0.25;
  const bool has_ended = budget.left() > 0;
  // A search that ends soon by itself is worth finishing next time too.
  trail.search_share =
      has_ended && budget.spent() < kQuickShare * usual_work ? kQuickShare : kResumedShare;
  // One that ran out of work would not get far on a share of it, and is better done in blocks.
  trail.footings = std::move(start.footings);
  if (has_ended || trail.footings.empty()) {
    trail.footings = {std::move(whole)};
  }
}

Solution solve_pooled(const Source& source, Regions regions, Control& control, Goal goal,
                      SolverTrail& trail) {
  // The master then has no row for the mean, so each posterior has to meet its bound alone.
  if (regions.aimed.is_per_output() && regions.accepted.shape == Region::Shape::kAverage) {
    regions.accepted.shape = Region::Shape::kBall;
  }
  const bool is_binary = source.secrets() == 2 && !source.has_target();
  const double work =
      control.effort() * search_work(source, regions.aimed) * (goal == Goal::kStart ? 0.1 : 1);
  Budget budget(control, work * (is_binary ? 1 : trail.search_share));
  if (is_binary) {
    return solve_binary(source, regions, budget);
  }
  if (source.secrets() == 2 && has_map_structure(source) && regions.stated.is_per_output()) {
    return solve_two_observed_secrets(source, regions);
  }
  BlockStart start = best_start(source, regions, goal, trail, budget);
  const auto prover =
      goal == Goal::kOptimum ? exhaustive_pricer(source, regions.stated, Purpose::kProof) : nullptr;
  const auto priced_bound = [&](const Prices& prices) {
    Budget proving(control, control.effort() * kProofWork);
    return prover && !prices.inputs.empty()
               ? Bound{bound_from_prices(source, regions.stated, prices, *prover, proving),
                       "pricing every extreme point"}
               : Bound{};
  };
  if (!start.can_continue) {
    trail.footings = std::move(start.footings);
    trail.search_share = kResumedShare;
    return {std::move(start.mixture), priced_bound(start.prices)};
  }
  ColumnGeneration search(source, regions, start.mixture,
                          pricers_for(source, regions, control.threads()));
  const bool is_finite = regions.aimed.is_polytope() || (prover && regions.aimed.is_per_output());
  if (trail.footings.empty()) {
    search.warm_up(budget);
  } else {
    search.resume(trail.footings[0], budget);
  }
  const bool can_branch =
      !prover && goal == Goal::kOptimum && source.target_values <= kMostTargetsToBranch;
  const int patience =
      can_branch && is_proven_early(source, regions.stated) ? kEarlyPatience : kPatience;
  search.run(budget, prover ? 0 : patience, {}, is_finite ? kExactly : 1e-6);
  Solution solution = can_branch ? prove_by_branching(source, regions, search, trail, budget)
                                 : Solution{search.mixture(), priced_bound(search.prices())};
  if (prover && budget.exhausted()) {
    solution.bound.improve(priced_bound(start.prices));
  }
  leave_trail(search.footing(to_sparse(source.mass)), std::move(start), budget, work, trail);
  return solution;
}

Solution solve_textbook_ldp(const Source& source, const Regions& regions, Control& control) {
  Budget budget(control, control.effort() * search_work(source, regions.aimed));
  return solve_staircase(source, regions, fresh_start(source, regions, control), budget);
}

}  // namespace

Solution solve(const Source& source, const Regions& regions, const CellCodes& cells,
               Control& control, Goal goal, SolverTrail* trail) {
  SolverTrail own;
  trail = trail != nullptr ? trail : &own;
  const Pooling& pooling = trail->pooling ? *trail->pooling : trail->pooling.emplace(source);
  const Source& pooled = pooling.pooled();
  if (pooled.inputs() * pooled.secrets() > kMostPosteriorEntries) {
    throw InputError(fmt::format(
        "{} distinct posteriors over {} secret values are too many, since their product is limited "
        "to {}; bin numbers into ranges, merge rare values or name fewer columns",
        pooled.inputs(), pooled.secrets(), kMostPosteriorEntries));
  }
  Solution solution = is_staircase(pooled, regions)
                          ? solve_textbook_ldp(pooled, regions, control)
                          : solve_pooled(pooled, regions, control, goal, *trail);
  const Bound simple = simple_bound(pooled, regions.stated);
  // Branching proves nothing until it has had a certain amount of work.
  if (simple.uncertainty >= solution.bound.uncertainty) {
    trail->proof_share = std::max(trail->proof_share, kRaisedProofShare);
  }
  solution.bound.improve(simple);
  if (is_thin(regions.aimed) &&
      uncertainty(pooled, solution.mixture) - solution.bound.uncertainty > kClosedGap) {
    const Regions independent{Region::point(), regions.accepted, Region::point()};
    keep_better(pooled, solution.mixture, good_start(pooled, independent, control));
  }
  const double gap = uncertainty(pooled, solution.mixture) - solution.bound.uncertainty;
  if (goal == Goal::kOptimum && gap > kWideGap && !pooled.has_target() &&
      regions.stated.is_per_output()) {
    Budget proving(control, control.effort() * trail->proof_share * kProofWork / 2);
    solution.bound.improve(largest_share_bound(pooled, regions.stated, proving));
  }
  if (goal == Goal::kOptimum) {
    improve_by_moments(pooled, regions.stated, trail->proof_share, control, solution);
  }
  trail->is_proven = gap <= kOptimalGap * kNatsPerBit;
  trail->search_share = trail->is_proven ? 1 : trail->search_share;
  if (is_thin(regions.aimed)) {
    // Its posteriors would trouble the next master too.
    trail->footings.clear();
    trail->search_share = 1;
  }
  solution.mixture = pooling.split(solution.mixture, cells);
  return solution;
}

}  // namespace leakbound
