#include "search.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <utility>

#include "base/text.h"
#include "console.h"
#include "signals.h"

namespace leakbound::cli {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

/// Silent for a quick search. On a terminal it rewrites one line; in a log it adds one now and
/// then.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (on_terminal_ && shown_) {
      print_to_stderr(kEraseLine);
    }
  }

  void show(const Progress& progress) {
    const Clock::time_point now = Clock::now();
    if (now < next_) {
      return;
    }
    next_ = now + (on_terminal_ ? seconds(1) : seconds(5));
    shown_ = true;
    const std::string line = fmt::format("leakbound: {} s: {}, {:.0f}% of its effort spent",
                                         std::chrono::duration_cast<seconds>(now - start_).count(),
                                         printable(progress.stage), 100 * progress.spent);
    print_to_stderr(on_terminal_ ? kEraseLine + line : line + '\n');
  }

 private:
  static constexpr const char* kEraseLine = "\r\x1b[K";
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + seconds(2);
};

std::pair<Design, std::optional<double>> solve(const Counts& counts, const DesignRequest& request,
                                               unsigned threads) {
  const InterruptibleSearch interruptible;
  ProgressLine line;
  DesignOptions options = request.options;
  options.threads = threads;
  options.should_stop = InterruptibleSearch::stop_requested;
  options.on_progress = [&](const Progress& progress) { line.show(progress); };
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
  return {std::move(result), epsilon_lower_bound, std::move(before)};
}

Inspection inspect_before(const Counts& counts, const MechanismSpec& spec) {
  return inspect(counts, spec.secret, spec.useful, spec.criterion.alpha.value_or(kDefaultAlpha));
}

}  // namespace leakbound::cli
