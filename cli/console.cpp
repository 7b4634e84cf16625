#include "console.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound::cli {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_aside(std::string_view message) {
  print_to_stderr("leakbound: " + printable(message) + '\n');
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    print_aside("warning: " + warning);
  }
}

}  // namespace leakbound::cli
