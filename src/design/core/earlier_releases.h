// What a design takes over from the releases that it follows.
#pragma once

#include <vector>

#include "base/message.h"
#include "leakbound/mechanism.h"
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

/// The bound takes this table's cells for those that each earlier release read. Other counts than
/// its file stores are a sign that they have changed, and get a warning. Throws InputError when
/// such a column is to be released again, since its old and new cells would be taken for one.
std::vector<Message> compare_with_earlier(const Counts& counts, const Problem& problem,
                                          const std::vector<MechanismFile>& earlier);

}  // namespace leakbound
