#include "signals.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <ctime>
#include <string_view>

#include "app/host/host.h"

namespace leakbound::cli {
namespace {

/// A wrapper such as timeout(1) signals both its child and the child's group, which is one request.
constexpr std::int64_t kEchoMilliseconds = 100;
constexpr std::int64_t kNever = -1;

std::atomic<pthread_t> command_thread;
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

void on_signal(int number) {
  const int interrupted_error = errno;
  if (pthread_equal(pthread_self(), command_thread) == 0) {
    // Libraries such as Arrow keep threads, which would take what the command's thread holds back.
    // And only on that thread is it certain that no file is created while they are deleted.
    pthread_kill(command_thread, number);
  } else if (number != SIGINT || !stop_search()) {
    app::delete_unfinished_files();
    // Dying of the signal itself lets a shell see why, and stop its own script.
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  errno = interrupted_error;
}

void handle(int number) {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(number, &action, nullptr);
}

}  // namespace

void install_signal_handlers() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  command_thread = pthread_self();
  handle(SIGINT);
  for (const int number : {SIGHUP, SIGQUIT, SIGTERM, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
    // One that is ignored, as nohup(1) arranges, stays so.
    if (struct sigaction old{};
        sigaction(number, nullptr, &old) == 0 && old.sa_handler == SIG_DFL) {
      handle(number);
    }
  }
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
