#include <exception>
#include <new>
#include <span>

#include "command.h"
#include "console.h"
#include "distribution.h"
#include "leakbound/error.h"
#include "parser.h"
#include "signals.h"

namespace leakbound::cli {
namespace {

ExitStatus run(std::span<const char* const> words) {
  install_signal_handlers();
  const std::vector<Command> commands = {inspect_command(), count_command(),  design_command(),
                                         release_command(), audit_command(),  estimate_command(),
                                         key_command(),     bounds_command(), figures_command()};
  const auto parsed = parse_command_line(commands, words);
  if (const auto* invocation = std::get_if<Invocation>(&parsed)) {
    return invocation->command->run(with_matrix_names(invocation->arguments));
  }
  print(std::get<std::string>(parsed));
  return ExitStatus::kDone;
}

ExitStatus fail(ExitStatus status, const char* message) {
  print_aside(message);
  return status;
}

ExitStatus run_and_report(std::span<const char* const> words) {
  try {
    return run(words);
  } catch (const BoundError& error) {
    return fail(ExitStatus::kBoundFails, error.what());
  } catch (const InputError& error) {
    return fail(ExitStatus::kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::kOther, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitStatus::kOther, error.what());
  }
}

}  // namespace
}  // namespace leakbound::cli

int main(int argc, char** argv) {
  return static_cast<int>(leakbound::cli::run_and_report({argv, static_cast<std::size_t>(argc)}));
}
