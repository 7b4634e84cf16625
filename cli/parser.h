#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "command.h"

namespace leakbound::cli {

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
};

/// What to run, or the text to print for --help or --version. Throws InputError for bad usage.
std::variant<Invocation, std::string> parse_command_line(const std::vector<Command>& commands,
                                                         std::span<const char* const> words);

}  // namespace leakbound::cli
