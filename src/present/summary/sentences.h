#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "leakbound/audit.h"
#include "leakbound/coding.h"

namespace leakbound {

/// The secret values worth a sentence: those whose chance moves most. Of two values, each tells
/// all about the other, so only the rarer is shown.
std::vector<std::size_t> values_to_show(const std::vector<Belief>& beliefs);

/// "Female", or with kept columns "Female given North".
std::string subject_of(const Belief& belief);

/// Every sentence that it writes holds for every output, and together they cover every value.
std::vector<std::string> describe_beliefs(const std::vector<Belief>& beliefs,
                                          const std::vector<std::size_t>& shown, bool released);

/// A line for each coded column, for a summary.
std::vector<std::string> describe_coding(const Coding& coding);

}  // namespace leakbound
