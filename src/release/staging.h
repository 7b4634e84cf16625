#pragma once

#include <filesystem>

#include "io/output_file.h"
#include "leakbound/release.h"
#include "release/write/release_file.h"
#include "store/random.h"
#include "table/read/open_table.h"

// Each function writes a file in full and leaves its commit() to the caller, so that a release, its
// mechanism and its codebook can replace the old ones together or not at all.

namespace leakbound {

struct StagedRelease {
  Release result;
  ReleaseFile file;
};

/// Tests give a key in order to repeat. It stays out of the public API, because a key that is
/// guessed or used twice voids the guarantee.
[[nodiscard]] StagedRelease stage_release(const OpenTable& file, const Mechanism& mechanism,
                                          const Destination& output, const ReleaseOptions& options,
                                          const RandomKey& key = key_from_system());
[[nodiscard]] StagedRelease stage_release(const OpenTable& file, const Mechanism& mechanism,
                                          const std::filesystem::path& output,
                                          const ReleaseOptions& options,
                                          const RandomKey& key = key_from_system());

}  // namespace leakbound
