#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/output_file.h"
#include "leakbound/criterion.h"
#include "leakbound/mechanism.h"

namespace leakbound {

inline constexpr std::string_view kMechanismFormat = "leakbound-mechanism";
/// A file has the lowest version whose readers would apply it rightly.
inline constexpr std::uint64_t kMechanismVersion = 1;
inline constexpr std::uint64_t kNewestMechanismVersion = 2;

/// The file's `criterion` object.
std::string criterion_json(const Criterion& criterion);

/// What Mechanism::save() writes.
std::string mechanism_text(const Mechanism& mechanism);

/// Writes that text in full, and leaves its commit() to the caller.
[[nodiscard]] OutputFile stage_mechanism(const Mechanism& mechanism,
                                         const std::filesystem::path& path);

/// As read_mechanism_file(), for that file's text. Messages call it `name`.
MechanismFile parse_mechanism(std::string_view text, std::string_view name);

}  // namespace leakbound
