#pragma once

#include "leakbound/release.h"
#include "release/secret_key.h"

namespace leakbound {

/// How the warning of an accepted excess begins. Python gives that warning a class of its own.
inline constexpr const char* kExcessWarning = "the bound does not hold on this table: ";

/// Puts the rest of `release` into words, in its notes and warnings. `key` may be null.
void add_release_remarks(const MechanismSpec& spec, const ReleaseOptions& options,
                         const SecretKey* key, Release& release);

}  // namespace leakbound
