#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "leakbound/release_audit.h"

namespace leakbound {

/// Whether the mechanism can give a row's output for its input.
using CanGive = std::function<bool(const Cells& row)>;

/// In fewer rows than this, chance explains small groups, and two columns that agree.
inline constexpr std::uint64_t kFewestRowsForPatterns = 100;

/// The rows of a table beside those of its release.
class AlignedFiles {
 public:
  /// `also` are further columns to read from the table.
  AlignedFiles(const Table& table, const Table& released, ReleaseCheck check, const Columns& also);

  [[nodiscard]] const Counts& counts() const { return *counts_; }
  /// What counts() calls these columns of the released file, or of the table if the file lacks
  /// them.
  [[nodiscard]] Columns published(Columns names) const;

  void skip_unseen(const MechanismSpec& spec);
  [[nodiscard]] ReleaseAudit audit(Coding coding, const CanGive& can_give = {}) const;

 private:
  [[nodiscard]] Columns copied_secret(std::uint64_t rows) const;
  [[nodiscard]] std::uint64_t count_mismatches(const CanGive& can_give) const;

  ReleaseCheck check_;
  Columns own_;
  Columns released_;
  Columns left_out_;
  std::optional<Counts> counts_;
  std::uint64_t unseen_rows_ = 0;
};

}  // namespace leakbound
