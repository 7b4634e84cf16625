#pragma once

#include <string>
#include <string_view>
#include <vector>

// Pieces of JSON text, for writers that choose their own layout.

namespace leakbound {

/// `text` must be UTF-8, or this throws InputError. Characters that could disturb a terminal are
/// written as escapes.
std::string json_string(std::string_view text);

/// ["a", "b"]
std::string json_strings(const std::vector<std::string>& texts);

/// The shortest digits that read back as `value`. JSON has no infinity, so that is "inf".
std::string json_number(double value);

}  // namespace leakbound
