#pragma once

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

/// What to put in order when a signal ends the process.
class LastAct {
 public:
  /// Runs in a signal handler, so it may only make async-signal-safe calls.
  virtual void settle() const noexcept = 0;

 protected:
  ~LastAct() = default;
};

/// Null for none.
void set_last_act(const LastAct* act);

}  // namespace leakbound::cli
