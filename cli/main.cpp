#include <cstddef>

#include "command_line.h"
#include "terminal.h"

namespace cli = leakbound::cli;

int main(int argc, char** argv) {
  cli::Terminal terminal;
  leakbound::app::Host host(terminal);
  return static_cast<int>(cli::printing_errors([&] {
    return cli::run_command_line({argv, static_cast<std::size_t>(argc)}, terminal, host);
  }));
}
