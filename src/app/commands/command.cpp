#include "app/commands/command.h"

#include "app/commands/requests.h"
#include "app/options/table_options.h"

namespace leakbound::app {

const std::vector<Command>& commands() {
  static const std::vector<Command> all = {
      protect_command(),  inspect_command(), count_command(),    design_command(),
      release_command(),  audit_command(),   evaluate_command(), report_command(),
      estimate_command(), key_command(),     curve_command(),    bounds_command(),
      figures_command()};
  return all;
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options;
  for (const OptionGroup& group : command.groups) {
    options.insert(options.end(), group.options.begin(), group.options.end());
  }
  return options;
}

Outcome run_command(const Command& command, const Arguments& arguments, Host& host) {
  host.begin(arguments);
  return command.run(with_matrix_names(arguments), host);
}

}  // namespace leakbound::app
