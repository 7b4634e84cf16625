#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace leakbound::cli {

/// Writes to standard output. Throws Error when that fails.
void print(std::string_view text);

/// Writes to standard error, where a failure has nowhere to be reported.
void print_to_stderr(std::string_view text);

/// One line on standard error, after the program's name and made safe for a terminal.
void print_aside(std::string_view message);

void print_warnings(const std::vector<std::string>& warnings);

}  // namespace leakbound::cli
