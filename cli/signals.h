#pragma once

#include <csignal>

namespace leakbound::cli {

/// A signal that ends the process then deletes its hidden files first. A closed pipe and a limit on
/// file size become errors that can be reported. Call it on the thread that runs the command.
void install_signal_handlers();

/// While one exists, the first Ctrl-C asks the search to stop, and only the next ends the process.
class InterruptibleSearch {
 public:
  InterruptibleSearch();
  InterruptibleSearch(const InterruptibleSearch&) = delete;
  InterruptibleSearch& operator=(const InterruptibleSearch&) = delete;
  ~InterruptibleSearch();

  static bool stop_requested();
};

/// While one exists, a signal that would end the process waits. For the command's own thread.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  sigset_t before_{};
};

}  // namespace leakbound::cli
