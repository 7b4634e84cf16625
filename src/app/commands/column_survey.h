#pragma once

#include <vector>

#include "base/message.h"
#include "leakbound/commands.h"

namespace leakbound::app {

struct Survey {
  /// The most revealing first, by mutual information; those that identify rows last.
  std::vector<SurveyedColumn> columns;
  /// Why any column is missing.
  std::vector<Message> warnings;
};

/// Inspects each column but the secret and the weight on its own. That takes a pass per column,
/// since counting them together would hold the whole table in memory.
Survey survey_columns(const Table& table, const Columns& secret, double alpha,
                      const CodingRules& coding);

}  // namespace leakbound::app
