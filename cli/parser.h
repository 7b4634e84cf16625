#pragma once

#include <span>
#include <string>
#include <variant>

#include "app/commands/command.h"

namespace leakbound::cli {

struct Invocation {
  const app::Command* command = nullptr;
  app::Arguments arguments;
};

/// What to run, or the text to print for --help or --version. Throws InputError for bad usage.
std::variant<Invocation, std::string> parse_command_line(std::span<const char* const> words);

}  // namespace leakbound::cli
