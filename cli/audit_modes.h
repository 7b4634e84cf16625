#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "leakbound/mechanism.h"

// The audit command's two jobs, and what they share.

namespace leakbound::cli {

/// One or more mechanisms, measured on the table.
ExitStatus run_mechanism_audit(const Arguments& arguments);
/// A file that has been released, measured beside the table.
ExitStatus run_file_audit(const Arguments& arguments);

/// The bound that --epsilon gives, by default under the criterion of `spec`, which may be null.
std::optional<Criterion> read_audit_bound(const Arguments& arguments, const MechanismSpec* spec);

/// A heading, then a line for each criterion with its figure in each column.
struct LeakageColumn {
  std::string heading;
  std::map<std::string, double> leakage;
  /// Lower limits are rounded down.
  bool is_lower_limit = false;
};
std::vector<std::string> leakage_table(const std::vector<LeakageColumn>& columns);

}  // namespace leakbound::cli
