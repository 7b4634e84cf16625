#include "command_line.h"

#include <algorithm>

#include "app/host/outputs.h"
#include "leakbound/error.h"
#include "out_of_memory.h"
#include "parser.h"

namespace leakbound::cli {
namespace {

ExitStatus fail(ExitStatus status, const char* message) {
  print_aside(message);
  return status;
}

bool writes_to_standard_output(const Invocation& invocation) {
  const auto is_printed = [](const app::Argument& name) {
    return app::is_standard_output(name.text);
  };
  return std::ranges::any_of(app::options_of(*invocation.command), [&](const app::Option& each) {
    return each.takes.kind == app::Takes::Kind::kOutput && invocation.arguments.has(each.name) &&
           std::ranges::any_of(invocation.arguments.all().at(each.name), is_printed);
  });
}

}  // namespace

ExitStatus run_command_line(std::span<const char* const> words, Terminal& terminal,
                            app::Host& host) {
  const auto parsed = parse_command_line(words);
  const auto* invocation = std::get_if<Invocation>(&parsed);
  if (invocation == nullptr) {
    print(std::get<std::string>(parsed));
    return ExitStatus::kDone;
  }
  terminal.set_prints_json(invocation->arguments.has("json"));
  const Outcome outcome = app::run_command(*invocation->command, invocation->arguments, host);
  terminal.show(outcome, writes_to_standard_output(*invocation));
  return outcome.passes ? ExitStatus::kDone : ExitStatus::kBoundFails;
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
