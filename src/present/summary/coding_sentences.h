#pragma once

#include <string>
#include <vector>

#include "leakbound/coding.h"

namespace leakbound {

/// A line for each coded column, for a summary.
std::vector<std::string> describe_coding(const Coding& coding);

}  // namespace leakbound
