#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/host/host.h"
#include "app/options/arguments.h"
#include "app/results/schema.h"
#include "leakbound/commands.h"

namespace leakbound::app {

/// A command, for a front end that has its user's options as text.
struct Command {
  std::string name;
  std::string purpose;
  std::vector<OptionGroup> groups;
  /// Whole command lines, which the tests run in order from the project's folder.
  std::vector<std::string> examples;
  /// Reads the arguments into the command's request, and runs that.
  Outcome (*run)(const Arguments& arguments, Host& host) = nullptr;
  std::shared_ptr<const Schema> (*result_schema)() = nullptr;
};

Command inspect_command();
Command count_command();
Command design_command();
Command release_command();
Command audit_command();
Command report_command();
Command estimate_command();
Command key_command();
Command curve_command();
Command bounds_command();
Command figures_command();

/// Every command, in the order of the help.
const std::vector<Command>& commands();

/// Those of all its groups.
std::vector<Option> options_of(const Command& command);

Outcome run_command(const Command& command, const Arguments& arguments, Host& host);

/// Advice for someone who asks `report` about a mechanism that does not exist yet.
Message how_to_design_and_report();

}  // namespace leakbound::app
