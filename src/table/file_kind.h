#pragma once

#include <optional>
#include <string_view>

namespace leakbound {

/// When the start of a file shows that it is no text that can be read: what it is, and what to do
/// about it.
std::optional<std::string_view> why_not_text(std::string_view start);

}  // namespace leakbound
