#pragma once

#include "leakbound/release.h"
#include "release/random.h"
#include "table/csv_file.h"

namespace leakbound {

/// release(), with the key that tests need in order to repeat. It stays out of the public API,
/// because a key that is guessed or used twice voids the guarantee.
Release release_with_key(const CsvFile& file, const Mechanism& mechanism,
                         const std::filesystem::path& output, const ReleaseOptions& options,
                         const RandomKey& key);

}  // namespace leakbound
