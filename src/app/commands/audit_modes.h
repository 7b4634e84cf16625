#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/host/host.h"
#include "app/results/schema.h"
#include "leakbound/commands.h"

// The audit command's two jobs, and what they share.

namespace leakbound::app {

// The reference lists a field once, so its help must be true of every kind of audit that has it.
inline constexpr const char* kAuditHoldsHelp =
    "Whether every bound holds; None for a released table that was given no bound.";
inline constexpr const char* kWithinNoiseHelp =
    "Whether the bound fails only by what chance explains, which does not prove it holds.";
inline constexpr const char* kAuditedBoundHelp =
    "The bound that was checked; absent for a joint audit or a released file without one.";
inline constexpr const char* kSkippedRowsHelp =
    "How many rows were left out because a mechanism has no rule for their values.";

/// One or more mechanisms, measured on the table.
AuditResult audit_mechanisms(const AuditRequest& request, Host& host);
/// A file that has been released, measured beside the table.
AuditResult audit_file(const AuditRequest& request, Host& host);

/// The results of one mechanism, of several together and of a released file have different fields.
std::shared_ptr<const Schema> single_audit_schema();
std::shared_ptr<const Schema> joint_audit_schema();
std::shared_ptr<const Schema> file_audit_schema();

/// The bound that the request's epsilon gives, by default under the criterion of `spec`, which may
/// be null.
std::optional<Criterion> audit_bound(const AuditRequest& request, const MechanismSpec* spec);

struct LeakageColumn {
  std::string heading;
  std::map<std::string, double> leakage;
  /// Lower limits are rounded down.
  bool is_lower_limit = false;
};
/// A line of headings, then a line for each criterion with its figure in each column.
std::vector<std::string> leakage_table(const std::vector<LeakageColumn>& columns);

}  // namespace leakbound::app
