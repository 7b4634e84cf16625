#pragma once

#include "release/release_rows.h"
#include "release/write/release_file.h"
#include "store/secret_key.h"

namespace leakbound {

/// As release_rows(), for a table whose source is a RemoteSource. The partitions are drawn where
/// they lie, and only counts come back. `id` is the id column's position; `key` may be null.
RowsRead release_remotely(const OpenTable& file, const Mechanism& mechanism, const Router& router,
                          const ReleaseOptions& options, std::optional<std::size_t> id,
                          const RandomKey& seed, const SecretKey* key, ExactDraw* exact);

/// The rows of such a release never come here. Its sink gets one row for each line, in order and
/// with 0 for an id, in which the source looks up what it draws.
void write_each_line(const Routes& routes, bool with_ids, ReleaseFile& file);

/// Throws InputError when the rows of a remote table would have to go to a file.
void require_sink_for_remote_rows(const OpenTable& file, const Destination& output);

}  // namespace leakbound
