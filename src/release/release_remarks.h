#pragma once

#include "coding/small_values.h"
#include "leakbound/release.h"
#include "store/secret_key.h"

namespace leakbound {

/// The code of the warning of an accepted excess. Python gives that warning a class of its own.
inline constexpr const char* kExcessCode = "excess-accepted";

/// Warns of small values that were let through, and of the records that are republished with them.
void remark_on_small_values(const SmallValues& small, Release& release);

/// Warns of what the rule on small values lets through: people whom it cannot count, and large
/// values that all but name a secret. `is_counts` says that the output is a table of counts.
void remark_on_exposure(const Mechanism& mechanism, const SmallValues& small,
                        const ReleaseOptions& options, bool is_counts, Release& release);

/// Puts the rest of `release` into words, in its notes and warnings. `key` may be null.
void add_release_remarks(const MechanismSpec& spec, const ReleaseOptions& options,
                         const SecretKey* key, Release& release);

/// For a CSV file with a cell that a spreadsheet would run.
Message warn_of_formula(const std::string& cell);
/// For a frame whose index follows these columns.
Message warn_of_index(const Columns& followed);

}  // namespace leakbound
