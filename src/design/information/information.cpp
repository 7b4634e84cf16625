#include "design/information/information.h"

#include "design/core/search_space.h"
#include "design/information/groups.h"
#include "design/information/weighted_l1.h"
#include "methods/methods.h"
#include "methods/representation/optimum.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"
#include "solver/core/mending.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/simple_bounds.h"
#include "solver/several/few_outputs.h"

namespace leakbound {
namespace {

// A bound with no room for a wider margin is given up whole: the search aims to leak nothing.
double wide_margin(double epsilon) {
  const double margin = std::min(200 * kDesignMargin, epsilon / 100);
  return margin > kDesignMargin ? margin : std::max(epsilon, kSmallestExactBound);
}

// One output per useful value.
Mixture raw_mixture(const NumberedCounts& numbered) {
  Mixture mixture(numbered.useful_values.size());
  for (std::uint32_t x = 0; x < numbered.source.inputs(); ++x) {
    mixture[numbered.useful_of[x]].push_back({x, numbered.source.mass[x]});
  }
  return mixture;
}

/// Searches for groups of values, and turns them into a certified mechanism.
class GroupDesigner {
 public:
  /// A draft leaves its groups without labels; see Trail::is_draft.
  GroupDesigner(const Plan& plan, double margin, bool is_draft = false)
      : plan_(plan),
        problem_(plan.problem),
        numbered_(plan.numbered),
        space_(plan, needs_several_regions(problem_)),
        source_(space_.source()),
        margin_(margin),
        regions_(space_.regions(margin)),
        is_weighted_(traits_of(problem_.criterion).needs_output_cap),
        is_draft_(is_draft) {}

  /// The useful columns as they stand, when they meet the bound and nothing could keep more.
  [[nodiscard]] std::optional<Mechanism> raw() const {
    const Mixture mixture = raw_mixture(numbered_);
    // Floating point only rules out the clear cases; on the boundary the certificate decides.
    const Region lenient = space_.regions(-kDesignMargin).accepted;
    if (!is_accepted(source_, lenient, mixture) ||
        uncertainty(source_, mixture) > uncertainty(source_, identity_mixture(source_)) + 1e-12) {
      return std::nullopt;
    }
    return attempt(plan_, spec_of(mixture)).mechanism;
  }

  Solution search(Trail& trail) const {
    Control& control = plan_.control;
    const CellCodes cells = is_draft_ && !is_weighted_ ? CellCodes{} : cell_codes(numbered_);
    if (!is_weighted_) {
      return within_cap(search_without_cap(cells, trail));
    }
    if (space_.is_several()) {
      return within_cap({raw_mixture(numbered_), simple_bound(source_, regions_.stated)});
    }
    constexpr int kMostTightenings = 8;
    // With N outputs of equal probability, the criterion would be plain l1 at N times epsilon.
    const std::size_t cap = *problem_.criterion.max_outputs;
    Control own(part_of(control, trail.mixture.empty() ? 1 : kResumedShare));
    std::vector<Mixture> seeds;
    for (const std::size_t outputs : {std::size_t{1}, std::min(cap, source_.inputs())}) {
      const double level = std::min(static_cast<double>(outputs) * problem_.criterion.epsilon, 2.0);
      seeds.push_back(solve(source_, regions_of({.name = "l1", .epsilon = level}), cells, control,
                            Goal::kStart, &trail.seeds.at(seeds.size()))
                          .mixture);
    }
    if (!trail.mixture.empty()) {
      seeds.push_back(std::move(trail.mixture));
    }
    WeightedSolution found = solve_weighted(source_, regions_, cap, seeds, own);
    trail.mixture = found.mixture;
    const Bound bound{found.least_uncertainty, found.bound_source};
    // Drawing values can pile several groups onto one value, so the groups may need a tighter
    // bound.
    Criterion tighter = problem_.criterion;
    for (int retry = 0;
         problem_.as_values && retry < kMostTightenings &&
         !is_accepted(source_, regions_.accepted, drawn_values(numbered_, found.mixture));
         ++retry) {
      tighter.epsilon *= retry < 3 ? 0.75 : 0.3;
      seeds = {std::move(found.mixture)};
      found = solve_weighted(source_, regions_of(tighter), cap, seeds, own);
    }
    return {std::move(found.mixture), bound};
  }

  /// Rounds `mixture` to a kernel, giving up as little as it takes to pass the certificate.
  [[nodiscard]] Mechanism certified(Mixture mixture) const {
    constexpr int kGentleRepairs = 12;
    constexpr int kMostRepairs = 40;
    const bool can_merge = regions_.accepted.is_per_output();
    mixture = with_exact_marginal(source_, std::move(mixture));
    int dilutions = 0;
    for (int repair = 0; repair < kMostRepairs; ++repair) {
      mixture = in_group_order(std::move(mixture), !is_weighted_);
      std::vector<std::uint32_t> failing;
      if (can_merge) {
        // On the bound itself, the certificate decides first.
        const double margin = repair == 0 ? -kDesignMargin : 0;
        failing = outputs_outside(source_, space_.regions(margin).accepted, mixture);
      }
      if (failing.empty()) {
        Attempt checked = attempt(plan_, spec_of(mixture));
        if (checked.mechanism) {
          return std::move(*checked.mechanism);
        }
        failing = can_merge ? groups_behind(checked.failing_outputs, mixture) : failing;
      }
      if (failing.empty()) {
        mixture = diluted(source_, std::move(mixture), dilution(dilutions++),
                          problem_.criterion.max_outputs.has_value());
      } else {
        mixture = with_failures_merged(source_, regions_.accepted, std::move(mixture), failing,
                                       repair >= kGentleRepairs);
      }
    }
    return certify_for(plan_, spec_of({to_sparse(source_.mass)}));
  }

 private:
  Solution search_without_cap(const CellCodes& cells, Trail& trail) const {
    Control& control = plan_.control;
    Solution solution = solve(source_, regions_, cells, control, Goal::kOptimum, &trail.solver);
    if (!space_.is_several()) {
      improve_by_representation(plan_.counts, problem_, numbered_, regions_, solution, control);
    } else if (uncertainty(source_, solution.mixture) - solution.bound.uncertainty > kClosedGap &&
               problem_.separately && numbered_.source.secrets() <= kMostSecretValues &&
               !regions_of(problem_.criterion).aimed.is_point() &&
               traits_of(problem_.criterion).id != CriterionId::kParity) {
      // What protects the whole secret protects each column, and has searches of its own.
      Mixture joint = solve(numbered_.source, regions_of(problem_.criterion, 2 * margin_), cells,
                            control, Goal::kStart, &trail.seeds.front())
                          .mixture;
      if (is_accepted(source_, regions_.accepted, joint)) {
        keep_better(source_, solution.mixture, std::move(joint));
      }
    }
    return solution;
  }

  /// Under "weighted-l1" the solution is only a guess, which need not meet the bound.
  [[nodiscard]] Solution within_cap(Solution solution) const {
    const std::size_t cap = problem_.criterion.max_outputs.value_or(SIZE_MAX);
    if (is_weighted_ || solution.mixture.size() > cap) {
      const SearchSpace several(plan_, true);
      solution.mixture = with_few_outputs(several.source(), several.regions(margin_),
                                          std::move(solution.mixture), cap, plan_.control);
      solution.bound.improve({target_entropy(source_) - std::log(static_cast<double>(cap)) - 1e-10,
                              "all that so few outputs can tell"});
    }
    return solution;
  }

  // Rounding needs only a trace.
  [[nodiscard]] static double dilution(int earlier) {
    return std::min(1e-10 * std::pow(10.0, earlier), 0.15);
  }

  [[nodiscard]] MechanismSpec spec_of(const Mixture& mixture) const {
    if (problem_.as_values) {
      return value_spec(problem_, numbered_, drawn_values(numbered_, mixture));
    }
    return is_draft_ ? unlabelled_spec(problem_, numbered_, mixture)
                     : group_spec(problem_, numbered_, mixture);
  }

  // Each output is a group, unless values are drawn from the groups.
  [[nodiscard]] std::vector<std::uint32_t> groups_behind(const std::vector<std::uint32_t>& failing,
                                                         const Mixture& mixture) const {
    if (!problem_.as_values) {
      return failing;
    }
    std::vector<std::uint32_t> groups;
    for (std::uint32_t u = 0; u < mixture.size(); ++u) {
      if (std::any_of(mixture[u].begin(), mixture[u].end(), [&](const Entry& entry) {
            return std::binary_search(failing.begin(), failing.end(),
                                      numbered_.useful_of[entry.index]);
          })) {
        groups.push_back(u);
      }
    }
    return groups;
  }

  const Plan& plan_;
  const Problem& problem_;
  const NumberedCounts& numbered_;
  SearchSpace space_;
  const Source& source_;
  double margin_;
  Regions regions_;
  bool is_weighted_;
  bool is_draft_;
};

}  // namespace

CellCodes cell_codes(const NumberedCounts& numbered) {
  CellCodes cells(numbered.useful_values[0].size());
  for (std::size_t column = 0; column < cells.size(); ++column) {
    std::map<std::string_view, std::uint32_t> codes;
    for (const std::uint32_t y : numbered.useful_of) {
      const auto next = static_cast<std::uint32_t>(codes.size());
      cells[column].push_back(
          codes.try_emplace(numbered.useful_values[y][column], next).first->second);
    }
  }
  return cells;
}

Mechanism certified_mixture(const Plan& plan, Mixture mixture) {
  return GroupDesigner(plan, kDesignMargin).certified(std::move(mixture));
}

Finding find_most_informative(const Plan& plan) {
  const GroupDesigner designer(plan, kDesignMargin, plan.trail.is_draft);
  if (auto raw = designer.raw()) {
    const double bits = raw->certificate().information_bits;
    return {.mechanism = std::move(*raw),
            .most_bits = bits,
            .bound_source = "all that the mechanism reads"};
  }
  Solution solution = designer.search(plan.trail);
  plan.control.report("certifying", 0);
  const Source& source = plan.numbered.source;
  const double found = bits_kept(source, uncertainty(source, solution.mixture));
  const double most = bits_kept(source, solution.bound.uncertainty);
  Mechanism mechanism = designer.certified(std::move(solution.mixture));
  // Outputs that ended just outside may have been merged at a cost that a wider margin avoids.
  const double lost = found - mechanism.certificate().information_bits;
  const double epsilon = plan.problem.criterion.epsilon;
  if (lost > kOptimalGap / 2 && epsilon > 0 && lost > most - found && !plan.problem.as_values &&
      !plan.control.was_stopped()) {
    const GroupDesigner wider(plan, wide_margin(epsilon), plan.trail.is_draft);
    Trail fresh;
    fresh.solver.proof_share = plan.trail.solver.proof_share;
    Mechanism other = wider.certified(wider.search(fresh).mixture);
    if (other.certificate().information_bits > mechanism.certificate().information_bits) {
      mechanism = std::move(other);
    }
  }
  return {
      .mechanism = std::move(mechanism), .most_bits = most, .bound_source = solution.bound.source};
}

Finding find_by_method(const Plan& plan) {
  Construction built = build_method({plan.counts, plan.problem, plan.numbered, plan.control});
  Plan claimed = plan;
  claimed.problem.criterion = built.criterion.value_or(plan.problem.criterion);
  const Source& source = plan.numbered.source;
  Bound bound = simple_bound(source, region_of(claimed.problem.criterion, 0));
  if (built.most_bits) {
    bound.improve(
        {target_entropy(source) - *built.most_bits * kNatsPerBit, "the method's own proof"});
  }
  return {.mechanism = certified_mixture(claimed, std::move(built.mixture)),
          .most_bits = bits_kept(source, bound.uncertainty),
          .bound_source = bound.source,
          .details = std::move(built.details),
          .remarks = {std::move(built.notes), std::move(built.warnings)}};
}

}  // namespace leakbound
