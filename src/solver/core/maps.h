#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/source.h"
#include "solver/core/control.h"

namespace leakbound {

/// Chooses and removes the next member of a class, given a member already in the same output.
using NextMember =
    std::function<std::uint32_t(std::uint32_t of_class, std::optional<std::uint32_t> like)>;

/// Turns outputs over classes into outputs over members, each with one member of each of its
/// classes. `members[c]` has the masses of class c's members, which the outputs must use up but for
/// rounding. Without `next`, members are taken in order.
Mixture deal(const Mixture& mixture, const std::vector<Sparse>& members,
             const NextMember& next = {});

/// Whether each input fixes both the secret and the target, as with observed access, and no two fix
/// the same. The best posteriors are then maps, which give all of a secret value's share to one
/// target value.
bool has_map_structure(const Source& source);

inline std::uint32_t secret_of(const Source& source, std::uint32_t input) {
  return source.lifts[input][0].index;
}

/// The inputs of each target value that has any, in a source with that structure.
std::vector<std::vector<std::uint32_t>> inputs_by_target(const Source& source);

/// A mixture that is independent of the secret. Each output takes one input of every secret value,
/// from as few target values as a greedy choice finds while the budget lasts.
Mixture independent_maps(const Source& source, Budget& budget);

}  // namespace leakbound
