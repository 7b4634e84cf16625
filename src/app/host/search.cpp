#include "app/host/search.h"

#include "app/options/cost_table.h"
#include "base/text.h"
#include "certify/unprotected.h"
#include "design/core/earlier_releases.h"
#include "leakbound/error.h"
#include "model/several_bounds.h"
#include "table/read/open_table.h"

namespace leakbound::app {
namespace {

std::pair<Design, std::optional<double>> solve(const Host& host, const Counts& counts,
                                               const DesignTask& task, unsigned threads) {
  DesignOptions options = task.search;
  const Watched watched(host, threads, options);
  if (!task.goal) {
    return {design(counts, task.problem, options), std::nullopt};
  }
  LeastEpsilon least = least_epsilon(counts, task.problem, *task.goal, options);
  return {std::move(least.design), least.epsilon_lower_bound};
}

Found conclude_search(const Host& host, Design design, std::optional<double> epsilon_lower_bound,
                      const Problem& problem) {
  host.console().keep_best(design.mechanism);
  host.require_wanted();
  Inspection before = inspect_unprotected(design.mechanism.counts(), design.mechanism.spec());
  return {std::move(design), epsilon_lower_bound, std::move(before), problem};
}

}  // namespace

DesignTask prepared(Host& host, DesignTask task) {
  const Criterion& bound = task.problem.criterion;
  if (task.goal && (bound.epsilon != 0 || bound.epsilon_lower || bound.epsilon_upper ||
                    !bound.epsilon_of.empty())) {
    throw InputError(message("options-conflict",
                             "a goal takes the place of {}, so give only one of the two",
                             option("epsilon")));
  }
  if (task.costs) {
    task.problem.loss = {
        .kind = LossKind::kCosts,
        .costs = read_costs(host.open_side_table({.path = *task.costs}), task.problem.useful)};
  }
  for (const std::filesystem::path& path : task.after) {
    task.problem.after.push_back(
        task.internal.earlier.emplace_back(host.read_mechanism(path)).spec);
  }
  validate(task.problem);
  return task;
}

void require_earlier_columns(const Table& table, const Problem& problem) {
  for (const MechanismSpec& earlier : earlier_releases(problem.after)) {
    if (!OpenTable(table).has(earlier.reads)) {
      throw InputError(
          message("earlier-column-lacking",
                  "an earlier release read {}, so {} needs that in this table too, as it was then",
                  describe_cells(earlier.reads), option("after")));
    }
  }
}

Watched::Watched(const Host& host, unsigned threads, DesignOptions& options)
    : watcher_(host.console().watch_search()) {
  if (options.threads == 0) {
    options.threads = threads;
  }
  if (watcher_) {
    options.should_stop = [this] { return watcher_->should_stop(); };
    options.on_progress = [this](const Progress& progress) { watcher_->update(progress); };
  }
}

Found search(const Host& host, const Counts& counts, const DesignTask& task, unsigned threads) {
  const std::vector<Message> doubts =
      compare_with_earlier(counts, task.problem, task.internal.earlier);
  auto [result, epsilon_lower_bound] = solve(host, counts, task, threads);
  append(result.remarks.warnings, doubts);
  spell_remarks(result);
  return conclude_search(host, std::move(result), epsilon_lower_bound, task.problem);
}

Found search(const Host& host, const Table& table, const DesignTask& task,
             const LearnOptions& learning) {
  Design result = [&] {
    DesignOptions options = task.search;
    const Watched watched(host, table.threads, options);
    return learn(table, task.problem, learning, options);
  }();
  return conclude_search(host, std::move(result), std::nullopt, task.problem);
}

}  // namespace leakbound::app
