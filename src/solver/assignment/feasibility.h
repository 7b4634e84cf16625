#pragma once

#include <cstdint>
#include <optional>

#include "model/source.h"
#include "solver/assignment/move_costs.h"
#include "solver/assignment/program.h"
#include "solver/core/control.h"

namespace leakbound {

/// A mixture that meets `demands` by leaking nothing, if the allowed moves make an obvious one.
std::optional<Mixture> independent_start(const Source& source, const Demands& demands,
                                         const MoveCosts& costs);

struct Placement {
  /// Meets the demands, to the solver's tolerance, if such a mixture was found.
  std::optional<Mixture> mixture;
  /// Whether it is proven that there is none.
  bool impossible = false;
  /// If none was found, an input that was left over.
  std::optional<std::uint32_t> left_over;
};

/// Searches for any mixture that meets `demands` without a forbidden move.
Placement place_all(const Source& source, const Demands& demands, const MoveCosts& costs,
                    Budget& budget);

}  // namespace leakbound
