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

}  // namespace leakbound
