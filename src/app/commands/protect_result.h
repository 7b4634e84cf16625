#pragma once

#include <map>
#include <memory>
#include <string>

#include "app/commands/report_files.h"
#include "leakbound/grouped.h"

namespace leakbound::app {

/// What `protect` chose, and the release that came of it.
struct Protected {
  MechanismSpec roles;
  Release release{};
  /// Absent when a mechanism was applied.
  std::optional<GroupedRelease> groups{};
  /// By column, why it was left out.
  std::map<std::string, std::string> omitted{};
  std::string command{};
  /// Absent for a table of counts.
  std::optional<Evaluation> evaluation{};
};

/// The `release` command that does the same. `problem` has the columns that are released.
std::string equivalent_command(const Host& host, const ProtectRequest& request,
                               const OpenTable& file, const Problem& problem,
                               const std::optional<std::string>& id, bool is_grouped);

std::shared_ptr<const Schema> protect_schema();

/// `outcome` is that of the release. It gets a shorter summary, and some more fields.
Outcome conclude_protect(const Host& host, const ProtectRequest& request, const Protected& done,
                         Outcome outcome);

}  // namespace leakbound::app
