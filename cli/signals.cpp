#include "signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <string_view>

namespace leakbound::cli {
namespace {

/// A wrapper such as timeout(1) signals both its child and the child's group, which is one request.
constexpr std::int64_t kEchoMilliseconds = 100;
constexpr std::int64_t kNever = -1;

std::atomic<bool> searching = false;
std::atomic<std::int64_t> interrupted_at = kNever;

std::int64_t milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

/// Returns whether the interrupt was taken as a request to stop the search.
bool stop_search() {
  const std::int64_t now = milliseconds();
  if (std::int64_t never = kNever;
      searching && interrupted_at.compare_exchange_strong(never, now)) {
    constexpr std::string_view kNotice =
        "\nleakbound: stopping the search and certifying the best so far; Ctrl-C again quits\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, kNotice.data(), kNotice.size());
    return true;
  }
  return interrupted_at != kNever && now - interrupted_at < kEchoMilliseconds;
}

void on_interrupt(int number) {
  if (!stop_search()) {
    // Dying of the signal itself lets a shell see why, and stop its own script.
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void install_signal_handlers() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGINT, on_interrupt);
}

InterruptibleSearch::InterruptibleSearch() { searching = true; }

InterruptibleSearch::~InterruptibleSearch() { searching = false; }

bool InterruptibleSearch::stop_requested() { return interrupted_at != kNever; }

HeldSignals::HeldSignals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before_);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace leakbound::cli
