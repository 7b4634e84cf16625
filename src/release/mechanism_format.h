#pragma once

#include <cstdint>
#include <string_view>

namespace leakbound {

inline constexpr std::string_view kMechanismFormat = "leakbound-mechanism";
/// Raise it when a reader of the old version would misapply a new file.
inline constexpr std::uint64_t kMechanismVersion = 1;

}  // namespace leakbound
