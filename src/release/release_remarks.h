#pragma once

#include "leakbound/release.h"
#include "store/secret_key.h"

namespace leakbound {

/// The code of the warning of an accepted excess. Python gives that warning a class of its own.
inline constexpr const char* kExcessCode = "excess-accepted";

/// Puts the rest of `release` into words, in its notes and warnings. `key` may be null.
void add_release_remarks(const MechanismSpec& spec, const ReleaseOptions& options,
                         const SecretKey* key, Release& release);

}  // namespace leakbound
