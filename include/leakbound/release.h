#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "leakbound/audit.h"
#include "leakbound/mechanism.h"
#include "leakbound/table.h"

namespace leakbound {

struct ReleaseOptions {
  /// Release even when the bound does not hold on this table.
  bool accept_excess = false;
};

struct Release {
  /// The number of rows drawn; for a table of counts, their sum.
  std::uint64_t rows = 0;
  /// The table's columns that the mechanism neither replaces nor publishes.
  Columns left_out;
  /// The secret or useful columns, when the table is sorted by them. Rows keep their order, so a
  /// row's position then reveals what the mechanism hides.
  Columns grouped_by;
  /// The check on the rows just read. Absent when the table lacks the secret.
  std::optional<Audit> audit;
};

/// Draws an output for each row and writes the mechanism's columns, and nothing else, as CSV. A
/// table of whole counts is released as counts. Throws BoundError when the table has the secret
/// and the bound does not hold on it. Any failure leaves an old file at `output` whole.
Release release(const Table& table, const Mechanism& mechanism, const std::filesystem::path& output,
                const ReleaseOptions& options = {});

}  // namespace leakbound
