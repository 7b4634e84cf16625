#include "search.h"

#include <utility>

#include "certify/unprotected.h"

namespace leakbound::cli {
namespace {

std::pair<Design, std::optional<double>> solve(const Host& host, const Counts& counts,
                                               const DesignRequest& request, unsigned threads) {
  DesignOptions options = request.options;
  const Watched watched(host, threads, options);
  if (!request.goal) {
    return {design(counts, request.problem, options), std::nullopt};
  }
  LeastEpsilon least = least_epsilon(counts, request.problem, *request.goal, options);
  return {std::move(least.design), least.epsilon_lower_bound};
}

}  // namespace

Watched::Watched(const Host& host, unsigned threads, DesignOptions& options)
    : watcher_(host.console().watch_search()) {
  options.threads = threads;
  options.should_stop = [this] { return watcher_->should_stop(); };
  options.on_progress = [this](const Progress& progress) { watcher_->update(progress); };
}

Found search(const Host& host, const Counts& counts, const DesignRequest& request,
             unsigned threads) {
  auto [result, epsilon_lower_bound] = solve(host, counts, request, threads);
  host.console().keep_best(result.mechanism);
  host.require_wanted();
  Inspection before = inspect_unprotected(result.mechanism.counts(), result.mechanism.spec());
  return {std::move(result), epsilon_lower_bound, std::move(before), request.problem};
}

}  // namespace leakbound::cli
