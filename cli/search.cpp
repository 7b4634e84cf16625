#include "search.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/text.h"
#include "console.h"
#include "signals.h"

namespace leakbound::cli {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

/// Silent for a quick search. On a terminal it rewrites one line; in a log it adds one now and
/// then. It keeps its own time, because a stage of the search can go long without a report.
class ProgressLine {
 public:
  void update(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    latest_ = progress;
  }

 private:
  void run(const std::stop_token& stop) {
    const std::string erase_line = "\r\x1b[K";
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    const Clock::time_point start = Clock::now();
    std::condition_variable_any wake;
    std::unique_lock lock(mutex_);
    bool shown = false;
    for (seconds pause(2); !wake.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
         pause = seconds(on_terminal ? 1 : 5)) {
      const std::string line =
          fmt::format("leakbound: {} s: {}, {:.0f}% of its effort spent",
                      std::chrono::duration_cast<seconds>(Clock::now() - start).count(),
                      printable(latest_.stage), 100 * latest_.spent);
      print_to_stderr(on_terminal ? erase_line + line : line + '\n');
      shown = true;
    }
    if (on_terminal && shown) {
      print_to_stderr(erase_line);
    }
  }

  std::mutex mutex_;
  Progress latest_{.stage = "searching"};
  // Last, so that it starts after and stops before what it uses.
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

std::pair<Design, std::optional<double>> solve(const Counts& counts, const DesignRequest& request,
                                               unsigned threads) {
  const InterruptibleSearch interruptible;
  ProgressLine line;
  DesignOptions options = request.options;
  options.threads = threads;
  options.should_stop = InterruptibleSearch::stop_requested;
  options.on_progress = [&](const Progress& progress) { line.update(progress); };
  if (!request.goal) {
    return {design(counts, request.problem, options), std::nullopt};
  }
  LeastEpsilon least = least_epsilon(counts, request.problem, *request.goal, options);
  return {std::move(least.design), least.epsilon_lower_bound};
}

}  // namespace

Found search(const Counts& counts, const DesignRequest& request, unsigned threads) {
  auto [result, epsilon_lower_bound] = solve(counts, request, threads);
  Inspection before = inspect_before(counts, result.mechanism.spec());
  return {std::move(result), epsilon_lower_bound, std::move(before), request.problem.loss.kind};
}

Inspection inspect_before(const Counts& counts, const MechanismSpec& spec) {
  return inspect(recode(counts, spec.coding), spec.secret, spec.useful,
                 spec.criterion.alpha.value_or(kDefaultAlpha), spec.keep);
}

}  // namespace leakbound::cli
