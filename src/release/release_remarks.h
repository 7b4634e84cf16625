#pragma once

#include "coding/small_values.h"
#include "leakbound/release.h"
#include "store/secret_key.h"

namespace leakbound {

/// The code of the warning of an accepted excess. Python gives that warning a class of its own.
inline constexpr const char* kExcessCode = "excess-accepted";

/// Warns of small values that were let through, and of the records that are republished with them.
void remark_on_small_values(const SmallValues& small, Release& release);

/// Puts the rest of `release` into words, in its notes and warnings. `key` may be null.
void add_release_remarks(const MechanismSpec& spec, const ReleaseOptions& options,
                         const SecretKey* key, Release& release);

}  // namespace leakbound
