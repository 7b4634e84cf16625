// What a grouped release changed, as its recipient would measure it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "release/grouped/held_table.h"

namespace leakbound {

struct ColumnChange {
  std::string name;
  /// The share of its cells that stayed as they were.
  double unchanged = 0;
  /// For numbers and dates: the share that moved past at most a tenth of the rows.
  std::optional<double> near{};
};

/// Cramér's V between two columns, with numbers and dates in tenths.
struct AssociationChange {
  std::string first;
  std::string second;
  double before = 0;
  double after = 0;
};

/// The share of the survey weight that one value has.
struct WeightedShareChange {
  std::string column;
  std::string value;
  double before = 0;
  double after = 0;
};

struct SecretChange {
  Cells secret;
  std::uint64_t rows = 0;
  /// The share of the cells of those rows that changed.
  double changed = 0;
};

struct Changes {
  double unchanged = 0;
  std::vector<ColumnChange> columns{};
  std::vector<SecretChange> secrets{};
  /// The rows whose kept and useful cells no other row has, and how many of those records some
  /// released row has whole.
  std::uint64_t unique_records = 0;
  std::uint64_t republished_records = 0;
  /// The next two have the greatest changes first, and are empty for ranges.
  std::vector<AssociationChange> weakened{};
  /// For each column, the value whose share moved most.
  std::vector<WeightedShareChange> weighted{};
};

/// `survey_weight` must be a useful or a kept column.
Changes measure_changes(const HeldTable& table, const std::vector<HeldColumn>& released,
                        const std::optional<std::string>& survey_weight);

}  // namespace leakbound
