#include "commands.h"

#include <exception>
#include <new>
#include <utility>

#include "distribution.h"
#include "leakbound/error.h"
#include "out_of_memory.h"
#include "parser.h"
#include "terminal.h"

namespace leakbound::cli {
namespace {

ExitStatus fail(ExitStatus status, const char* message) {
  print_aside(message);
  return status;
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> all = {
      inspect_command(),   //
      count_command(),     //
      design_command(),    //
      release_command(),   //
      audit_command(),     //
      report_command(),    //
      estimate_command(),  //
      key_command(),       //
      curve_command(),     //
      bounds_command(),    //
      figures_command(),
  };
  return all;
}

ExitStatus run_command(const Command& command, Arguments arguments, Host& host) {
  arguments.set_host(host);
  host.begin(arguments);
  return command.run(with_matrix_names(std::move(arguments)));
}

ExitStatus run_command_line(std::span<const char* const> words, Host& host) {
  const auto parsed = parse_command_line(commands(), words);
  if (const auto* invocation = std::get_if<Invocation>(&parsed)) {
    return run_command(*invocation->command, invocation->arguments, host);
  }
  print(std::get<std::string>(parsed));
  return ExitStatus::kDone;
}

ExitStatus printing_errors(const std::function<ExitStatus()>& work) {
  exit_cleanly_when_out_of_memory();
  try {
    return work();
  } catch (const BoundError& error) {
    return fail(ExitStatus::kBoundFails, error.what());
  } catch (const InputError& error) {
    return fail(ExitStatus::kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ExitStatus::kOther, kOutOfMemory);
  } catch (const std::exception& error) {
    return fail(ExitStatus::kOther, error.what());
  }
}

}  // namespace leakbound::cli
