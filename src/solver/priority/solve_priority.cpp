// A priority, I(U;S1) <= I(U;S2), is one more row in the master. The search starts from the best
// blend of whole mechanisms that it is given or can make. Pricing is that of mutual information on
// a made-up source, whose secret is S or S1 and whose target is T or S2, at odds that the dual
// prices set. When S2 is a function of S1, every output must tell exactly as much about both, and
// the search also descends within that space.

#include "solver/priority/solve_priority.h"

#include <algorithm>
#include <numeric>

#include "solver/assignment/splitting.h"
#include "solver/priority/priority_pricer.h"
#include "solver/search/solve.h"

namespace leakbound {
namespace {

constexpr double kSearchWork = 6e9;
constexpr double kPriorityProofWork = 2e9;
// Branching gets nowhere when the target and S2 have more than about this many values.
constexpr std::size_t kMostValuesToBranch = 64;
constexpr std::size_t kMostDenseEntries = 200'000;
// In nats: how far inside the priority a design aims, when it has an inside, and how far outside
// rounding may leave it, which is well within what the certificate allows.
constexpr double kImbalanceMargin = 1e-11;
constexpr double kAcceptedImbalance = 1e-10;
constexpr double kPriorityRounding = 1e-10;

Solution solve_for(const Source& source, const Region& region, Goal goal, Control& control) {
  CellCodes cells(1, std::vector<std::uint32_t>(source.inputs()));
  std::iota(cells[0].begin(), cells[0].end(), 0);
  const Region tolerant =
      region.is_point() ? Region{.lowest = 1 - 1e-10, .highest = 1 + 1e-10} : region;
  return solve(source, {.stated = region, .accepted = tolerant, .aimed = region}, cells, control,
               goal);
}

class PrioritySolver {
 public:
  PrioritySolver(const PrioritySource& source, const Regions& regions, std::vector<Mixture> seeds,
                 Bound known, Control& control)
      : source_(source),
        regions_(regions),
        control_(control),
        seeds_(std::move(seeds)),
        best_{{to_sparse(source.whole.mass)}, std::move(known)} {
    seeds_.push_back(best_.mixture);
    seeds_.push_back(identity_mixture(source.whole));
  }

  Solution run() {
    relax_to_first_part();
    add_allowed_seeds();
    for (const Mixture& seed : seeds_) {
      const double within = std::min(1.0, regions_.aimed.level / leakage_of(source_.whole, seed));
      most_imbalance_ = std::min(most_imbalance_, source_.imbalance(seed) * within / 2);
    }
    most_imbalance_ = std::max(most_imbalance_, -kImbalanceMargin);
    consider(best_blend());
    if (!is_closed()) {
      search();
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool is_closed() const {
    return uncertainty(source_.whole, best_.mixture) - best_.bound.uncertainty < kClosedGap;
  }

  bool consider(Mixture mixture) {
    const bool is_allowed = place_exactly(source_.whole, mixture) &&
                            is_accepted(source_.whole, regions_.accepted, mixture) &&
                            source_.imbalance(mixture) <= kAcceptedImbalance;
    if (is_allowed) {
      keep_better(source_.whole, best_.mixture, std::move(mixture));
    }
    return is_allowed;
  }

  // I(U;S1) is at most I(U;S2), and the two add up to at most I(U;S) + I(S1;S2). So the plain
  // problem for S1 alone, at the bound that this leaves, is a relaxation.
  void relax_to_first_part() {
    Region region = regions_.stated;
    region.level = std::min({region.level, (region.level + source_.shared_information()) / 2,
                             leakage_of(source_.second, identity_mixture(source_.second))}) +
                   kPriorityRounding;
    const Goal goal = source_.first.secrets() == 2 ? Goal::kOptimum : Goal::kStart;
    Solution relaxed = solve_for(source_.first, region, goal, control_);
    best_.bound.improve(
        {relaxed.bound.uncertainty, "the most that the priority lets its part leak"});
    seeds_.push_back(std::move(relaxed.mixture));
  }

  // Mechanisms that keep the priority: they tell nothing, nothing about S1, or only about S2.
  void add_allowed_seeds() {
    const auto add_independent = [&](const Source& source) {
      seeds_.push_back(solve_for(source, Region::point(), Goal::kStart, control_).mixture);
    };
    add_independent(source_.whole);
    add_independent(source_.first);
    if (source_.whole.inputs() * source_.whole.secrets() <= kMostDenseEntries) {
      const Goal goal = source_.is_nested() ? Goal::kOptimum : Goal::kStart;
      Solution tied = solve_for(source_.first_given_second(), Region::point(), goal, control_);
      seeds_.push_back(std::move(tied.mixture));
      if (source_.is_nested()) {
        best_.bound.improve({tied.bound.uncertainty,
                             "the most that can be kept by telling only the rest of the secret"});
      }
    }
  }

  // The best way to give each seed a share of the rows. Both leakages are linear in the shares. The
  // program is so small that it is solved even after a request to stop.
  [[nodiscard]] Mixture best_blend() const {
    const double level = regions_.aimed.level;
    GrowingProgram program;
    program.add_row(1);
    program.add_row(1, true);
    program.add_row(most_imbalance_ / level, true);
    std::vector<double> capacities;
    for (const Mixture& seed : seeds_) {
      const double leakage = leakage_of(source_.whole, seed) / level;
      const double capacity = capacities.emplace_back(1 / std::max(leakage, 1.0));
      program.add_column(
          scaled({{0, 1}, {1, leakage}, {2, source_.imbalance(seed) / level}}, capacity),
          capacity * uncertainty(source_.whole, seed));
    }
    Control unstoppable;
    Budget budget = Budget::silent(unstoppable, kSearchWork);
    Mixture blend;
    if (program.solve(budget) != GrowingProgram::Outcome::kOptimal) {
      return blend;
    }
    program.refine();
    for (std::size_t k = 0; k < seeds_.size(); ++k) {
      for (std::size_t u = 0; program.value(k) > 0 && u < seeds_[k].size(); ++u) {
        blend.push_back(scaled(seeds_[k][u], program.value(k) * capacities[k]));
      }
    }
    return blend;
  }

  // What the master's tolerance has left outside the limits is blended back in.
  void take(const Mixture& found) {
    if (!consider(found)) {
      seeds_.push_back(found);
      consider(best_blend());
    }
  }

  void search() {
    constexpr int kMostProofs = 2;
    constexpr int kRestarts = 11;
    constexpr double kLeastGain = 1e-7;
    Budget searching(control_, control_.effort() * kSearchWork);
    const SideLimit priority{
        [this](const Sparse& posterior) { return source_.imbalance(posterior); }, most_imbalance_,
        regions_.aimed.level};
    std::vector<std::unique_ptr<Pricer>> pricers;
    pricers.push_back(priority_pricer(source_, regions_, control_.threads()));
    ColumnGeneration search({source_.whole, regions_.aimed, {priority}}, regions_.accepted,
                            best_.mixture, std::move(pricers));
    for (const Mixture& seed : seeds_) {
      search.offer(seed);
    }
    search.run(searching, kRestarts, {}, kLeastGain);
    take(search.mixture());

    const Source& whole = source_.whole;
    const std::size_t targets = whole.has_target() ? whole.target_values : whole.inputs();
    if (targets + source_.second.secrets() > kMostValuesToBranch) {
      return;
    }
    Budget proving(control_, control_.effort() * kPriorityProofWork);
    for (int proof = 0; proof < kMostProofs && !is_closed() && !proving.exhausted(); ++proof) {
      Mixture hints;
      best_.bound.improve(
          bound_with_priority(source_, regions_.stated, search.prices(), proving, hints));
      const double before = uncertainty(whole, best_.mixture);
      search.run(searching, kRestarts, hints, kLeastGain);
      take(search.mixture());
      if (before - uncertainty(whole, best_.mixture) < 1e-4) {
        break;
      }
    }
  }

  const PrioritySource& source_;
  const Regions& regions_;
  Control& control_;
  std::vector<Mixture> seeds_;
  Solution best_;
  double most_imbalance_ = 0;
};

}  // namespace

Solution solve_with_priority(const Source& source, const SecretParts& parts, Regions regions,
                             std::vector<Mixture> seeds, const Bound& known, const CellCodes& cells,
                             Control& control) {
  // The rows are scaled by the level, which must not be far above all that there is to leak.
  const double everything = 2 * leakage_of(source, identity_mixture(source)) + kPriorityRounding;
  for (Region* region : {&regions.stated, &regions.accepted, &regions.aimed}) {
    region->level = std::min(region->level, everything);
  }
  const Pooling pooling(source);
  for (Mixture& seed : seeds) {
    seed = pooling.on_classes(std::move(seed));
  }
  const PrioritySource pooled(pooling.pooled(), parts);
  Solution solution = PrioritySolver(pooled, regions, std::move(seeds), known, control).run();
  solution.mixture = pooling.split(solution.mixture, cells);
  return solution;
}

}  // namespace leakbound
