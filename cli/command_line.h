#pragma once

#include <functional>
#include <span>

#include "app/host/host.h"
#include "terminal.h"

namespace leakbound::cli {

enum class ExitStatus { kDone = 0, kBoundFails = 1, kBadInput = 2, kOther = 3 };

/// Parses and runs a command line, whose first word is the program, and prints its result or the
/// help. `terminal` must be the host's console.
ExitStatus run_command_line(std::span<const char* const> words, Terminal& terminal,
                            app::Host& host);

/// Turns what `work` throws into a line on standard error and an exit status.
ExitStatus printing_errors(const std::function<ExitStatus()>& work);

}  // namespace leakbound::cli
