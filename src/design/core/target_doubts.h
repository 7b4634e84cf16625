#pragma once

#include <vector>

#include "base/message.h"
#include "leakbound/problem.h"

namespace leakbound {

/// Warnings for a target about which the bits that are kept would mislead: one that is published
/// anyway, or one that the useful values seem to predict only because each has few rows.
std::vector<Message> doubts_about_target(const Counts& coded, const Problem& problem);

}  // namespace leakbound
