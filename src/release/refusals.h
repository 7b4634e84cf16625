#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "coding/small_values.h"
#include "leakbound/release.h"
#include "table/read/open_table.h"

// What stops a release unless its options allow it. Each function throws InputError.
#include "model/rounding.h"

namespace leakbound {

/// How the method or the criterion lets an output give the secret away, if it does.
std::optional<std::string> why_revealing(const std::string& method, const Criterion& criterion);

/// What can be known without a table. Only the criterion, the method and the confidence of `spec`
/// are used.
void refuse_options(const MechanismSpec& spec, const ReleaseOptions& options);

/// The position of the id column, if the options name one. It can have no other role in `spec`.
std::optional<std::size_t> find_id(const OpenTable& file, const MechanismSpec& spec,
                                   const ReleaseOptions& options);

void refuse_small_values(const OpenTable& file, const SmallValues& small,
                         const ReleaseOptions& options);

/// count_for_release(), for a design that may also be one that searches for its own epsilon.
Counts count_before_design(const Table& table, const Problem& problem,
                           const ReleaseOptions& options, bool searches_for_epsilon);

/// Throws InputError when `key` is `input`, which is no secret and may change.
void require_secret_key(const std::filesystem::path& key, const std::filesystem::path& input);

}  // namespace leakbound
