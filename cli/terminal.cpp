#include "terminal.h"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/text.h"
#include "leakbound/error.h"
#include "signals.h"

namespace leakbound::cli {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

/// Silent for a quick search. On a terminal it rewrites one line; in a log it adds one now and
/// then. It keeps its own time, because a stage of the search can go long without a report.
class ProgressLine final : public app::SearchWatcher {
 public:
  void update(const Progress& progress) override {
    const std::scoped_lock lock(mutex_);
    latest_ = progress;
  }

  [[nodiscard]] bool should_stop() const override { return InterruptibleSearch::stop_requested(); }

 private:
  std::jthread start() {
    try {
      return std::jthread([this](const std::stop_token& stop) { run(stop); });
    } catch (const std::system_error&) {
      return {};  // With no memory for a thread, the search goes on in silence.
    }
  }

  void run(const std::stop_token& stop) {
    const std::string erase_line = "\r\x1b[K";
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    const Clock::time_point start = Clock::now();
    std::condition_variable_any wake;
    std::unique_lock lock(mutex_);
    bool shown = false;
    for (seconds pause(2); !wake.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
         pause = seconds(on_terminal ? 1 : 5)) {
      const std::string line = fmt::format(
          "leakbound: {} s: {}{}",
          std::chrono::duration_cast<seconds>(Clock::now() - start).count(),
          printable(latest_.stage),
          latest_.spent > 0
              ? fmt::format(", {:.0f}% of its effort spent", std::ceil(100 * latest_.spent))
              : "");
      print_to_stderr(on_terminal ? erase_line + line : line + '\n');
      shown = true;
    }
    if (on_terminal && shown) {
      print_to_stderr(erase_line);
    }
  }

  InterruptibleSearch interruptible_;
  std::mutex mutex_;
  Progress latest_{.stage = "searching"};
  // Last, so that it starts after and stops before what it uses.
  std::jthread thread_ = start();
};

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_aside(std::string_view message) {
  print_to_stderr("leakbound: " + printable(message) + '\n');
}

Terminal::Terminal() { install_signal_handlers(); }

void Terminal::show(const Outcome& outcome, bool standard_output_is_taken) const {
  for (const std::string& warning : outcome.warnings) {
    print_aside("warning: " + warning);
  }
  if (prints_json_) {
    print(outcome.json + '\n');
  } else if (standard_output_is_taken) {
    // The summary tells of the secret, and must not end up inside a release.
    print_to_stderr(outcome.summary);
  } else {
    print(outcome.summary);
  }
}

std::unique_ptr<app::SearchWatcher> Terminal::watch_search() {
  return std::make_unique<ProgressLine>();
}

void Terminal::without_interruption(const std::function<void()>& action) {
  const HeldSignals held;
  action();
}

}  // namespace leakbound::cli
