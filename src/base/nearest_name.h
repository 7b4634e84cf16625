#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound {

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& candidates);

}  // namespace leakbound
