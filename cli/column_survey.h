#pragma once

#include <optional>
#include <string>
#include <vector>

#include "leakbound/audit.h"
#include "leakbound/coding.h"
#include "leakbound/table.h"

namespace leakbound::cli {

struct SurveyedColumn {
  std::string name;
  /// So few rows share each value that the column gives their secret away by singling them out,
  /// whatever it means.
  bool identifies_rows = false;
  /// Absent when the column has too many values to count.
  std::optional<Inspection> inspection;
};

struct Survey {
  /// The most revealing first, by mutual information; those that identify rows last.
  std::vector<SurveyedColumn> columns;
  /// Why any column is missing.
  std::vector<std::string> warnings;
};

/// Inspects each column but the secret and the weight on its own. That takes a pass per column,
/// since counting them together would hold the whole table in memory.
Survey survey_columns(const Table& table, const Columns& secret, double alpha,
                      const CodingRules& coding);

}  // namespace leakbound::cli
