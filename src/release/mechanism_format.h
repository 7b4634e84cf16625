#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "leakbound/criterion.h"

namespace leakbound {

inline constexpr std::string_view kMechanismFormat = "leakbound-mechanism";
/// Raise it when a reader of the old version would misapply a new file.
inline constexpr std::uint64_t kMechanismVersion = 1;

/// The file's `criterion` object.
std::string criterion_json(const Criterion& criterion);

}  // namespace leakbound
