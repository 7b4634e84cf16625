// What a design takes over from the releases that it follows.
#pragma once

#include <vector>

#include "base/message.h"
#include "leakbound/problem.h"

namespace leakbound {

/// A mechanism stores its counts in one coding, and the outputs of the earlier releases must follow
/// from those counts. So this moves the coding of each column that they read into `coding`, and
/// returns notes on it. Throws InputError when two of them, or `problem`, code one column
/// differently.
std::vector<Message> take_earlier_coding(std::vector<MechanismSpec>& earlier,
                                         const Problem& problem, Coding& coding);

/// Warns of the secrets and the readers that earlier releases covered, and `problem` does not.
std::vector<Message> warn_of_earlier_bounds(const Problem& problem);

}  // namespace leakbound
