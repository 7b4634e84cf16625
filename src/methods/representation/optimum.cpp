#include "methods/representation/optimum.h"

#include <fmt/format.h>

#include <algorithm>

#include "leakbound/error.h"
#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/outputs.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/solve.h"

namespace leakbound::representation {
namespace {

constexpr std::size_t kMostQuickEntries = 2'000'000;
constexpr double kLeastMass = 1e-30;

}  // namespace

bool is_quick_to_solve(const Joint& joint) {
  return joint.secrets.size() <= kMostSecretValues && joint.cells <= kMostInputs &&
         joint.cells * joint.secrets.size() <= kMostQuickEntries &&
         std::ranges::min(source_of(joint, Access::kObserved).mass) >= kLeastMass;
}

Solution solve_joint(const Joint& joint, Access access, double epsilon_bits, Control& control) {
  const Source source = source_of(joint, access);
  if (source.secrets() > kMostSecretValues || source.inputs() > kMostInputs) {
    throw InputError(fmt::format(
        "the solver takes up to {} secret values and {} inputs, and this source has {} and {}",
        kMostSecretValues, kMostInputs, source.secrets(), source.inputs()));
  }
  if (std::ranges::min(source.mass) < kLeastMass) {
    throw InputError(
        fmt::format("the solver needs each probability to be zero or at least {:g}", kLeastMass));
  }
  // No useful values resemble each other more than any others.
  const CellCodes cells(1, std::vector<std::uint32_t>(source.inputs()));
  // Zero leakage is the same under every criterion, and "lift" holds each output to it.
  const Criterion criterion{.name = epsilon_bits == 0 ? "lift" : "mi", .epsilon = epsilon_bits};
  return solve(source, regions_of(criterion), cells, control);
}

InformationRange optimum_of(const Joint& joint, Access access, double epsilon_bits,
                            Control& control) {
  const Entropies& e = joint.entropies;
  if (!is_in_range(joint, epsilon_bits) || is_independent(joint)) {
    return {e.useful_bits, e.useful_bits};
  }
  const Solution solution = solve_joint(joint, access, epsilon_bits, control);
  const Source source = source_of(joint, access);
  // No certificate follows, so a mixture that leaks too much must not count as a lower bound.
  const Region allowed = regions_of({.name = "mi", .epsilon = epsilon_bits}, 0).accepted;
  const double left = is_accepted(source, allowed, solution.mixture)
                          ? uncertainty(source, solution.mixture)
                          : target_entropy(source);
  const double by_paper = epsilon_bits == 0 ? zero_leakage_formulas(joint).u2_bits
                                            : e.useful_given_secret_bits + epsilon_bits;
  const double lower = std::max(e.useful_bits - left / kNatsPerBit, 0.0);
  const double upper = std::min(e.useful_bits - solution.bound.uncertainty / kNatsPerBit, by_paper);
  return {lower, std::max(lower, upper)};
}

InformationRange unsolved_optimum(const Joint& joint, Access access) {
  const ZeroLeakageBounds bounds = zero_leakage_formulas(joint);
  if (common_part(joint).equals_mutual) {
    return {bounds.u1_bits, bounds.u1_bits};
  }
  if (access == Access::kHidden) {
    return {0, bounds.u2_bits};
  }
  const bool fits = joint.cells * joint.rows.size() <= kMostFunctionEntries;
  const double lower = fits ? measures_of(joint, by_peeling(joint)).information_bits
                            : std::max({bounds.l1_bits, bounds.l2_bits, 0.0});
  return {lower, std::max(lower, bounds.u2_bits)};
}

InformationRange excess_from(const Joint& joint, const InformationRange& h0) {
  const double most = joint.entropies.useful_given_secret_bits;
  return {std::max(most - h0.upper_bits, 0.0), std::max(most - h0.lower_bits, 0.0)};
}

}  // namespace leakbound::representation

namespace leakbound {
namespace {

// Peeling this many cells times secret values takes about a second.
constexpr std::size_t kMostPeeledEntries = 5'000'000;
constexpr double kRoundingNats = 1e-9;

}  // namespace

void improve_by_representation(const Counts& counts, const Problem& problem,
                               const NumberedCounts& numbered, const Regions& regions,
                               Solution& solution, Control& control) {
  const Source& source = numbered.source;
  if (!numbered.observed() || !problem.target.empty() || problem.criterion.max_outputs ||
      uncertainty(source, solution.mixture) - solution.bound.uncertainty < kClosedGap) {
    return;
  }
  const representation::Joint joint = representation::joint_from(counts, problem, numbered);
  const Entropies& e = joint.entropies;
  if (regions.stated.is_point()) {
    const double left_bits = e.useful_bits - zero_leakage_formulas(joint).u2_bits;
    solution.bound.improve(
        {left_bits * kNatsPerBit - kRoundingNats, "the least excess functional information"});
  }
  if (joint.cells * joint.secrets.size() > kMostPeeledEntries) {
    return;
  }
  if (regions.stated.is_point() && is_quick_to_solve(joint)) {
    keep_better(source, solution.mixture,
                mixture_of(joint, from_solver(joint, solution.mixture, control)));
  }
  Representation peeled = by_peeling(joint);
  if (regions.aimed.shape == Region::Shape::kAverage) {
    peeled.useful_share =
        std::min(representation::share_for(regions.aimed.level / kNatsPerBit, e.mutual_bits), 1.0);
  }
  keep_better(source, solution.mixture, mixture_of(joint, peeled));
}

}  // namespace leakbound
