#include "methods/representation/floor.h"

#include <algorithm>
#include <utility>

#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/optimum.h"
#include "methods/representation/outputs.h"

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
