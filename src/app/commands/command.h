#pragma once

#include <memory>
#include <string>
#include <utility>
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
  /// For a command that has a second kind of result.
  std::shared_ptr<const Schema> (*other_result_schema)() = nullptr;
};

Command protect_command();
Command inspect_command();
Command count_command();
Command design_command();
Command release_command();
Command audit_command();
Command evaluate_command();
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

inline Option output_option(const char* help) { return {"output", takes::output(), help}; }

inline Option partition_option() {
  return {"partition-by", takes::columns(),
          "For Parquet: write a folder, partitioned by these columns"};
}

inline Option curve_points_option() {
  return {"curve-points", takes::whole(),
          "The points on the report's curve, or 0 for none; by size"};
}

/// The groups of a command that designs: its own, those of the problem, and then the rest.
inline std::vector<OptionGroup> around(OptionGroup own, std::vector<OptionGroup> middle,
                                       const std::vector<OptionGroup>& rest) {
  middle.insert(middle.begin(), std::move(own));
  middle.insert(middle.end(), rest.begin(), rest.end());
  return middle;
}

/// The first example of each command that needs a mechanism.
inline constexpr const char* kDesignExample =
    "leakbound design examples/staff.csv --secret sex --useful job --epsilon 0.1 -o mechanism.json";

}  // namespace leakbound::app
