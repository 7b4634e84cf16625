#pragma once

#include <csignal>

namespace leakbound::cli {

/// Also turns a closed pipe and a limit on file size into errors that can be reported.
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

/// While one exists, a signal that would end the process waits. No other thread may be running.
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
