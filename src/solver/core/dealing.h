#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/source.h"

namespace leakbound {

/// Chooses and removes the next member of a class, given a member already in the same output.
using NextMember =
    std::function<std::uint32_t(std::uint32_t of_class, std::optional<std::uint32_t> like)>;

/// Turns outputs over classes into outputs over members, each with one member of each of its
/// classes. `members[c]` has the masses of class c's members, which the outputs must use up but for
/// rounding. Without `next`, members are taken in order.
Mixture deal(const Mixture& mixture, const std::vector<Sparse>& members,
             const NextMember& next = {});

}  // namespace leakbound
