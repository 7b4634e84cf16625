#pragma once

#include "methods/core/construction.h"

namespace leakbound {

/// The names of all but "optimal".
std::vector<std::string> published_methods();

/// Throws InputError for an unknown method, or one that no table could make fit `problem`.
void validate_method(const Problem& problem);

/// Builds the problem's published method. Nothing is rounded or certified yet.
Construction build_method(const MethodInput& input);

}  // namespace leakbound
