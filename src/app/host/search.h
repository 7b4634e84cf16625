#pragma once

#include <memory>
#include <optional>

#include "app/host/host.h"
#include "leakbound/commands.h"
#include "leakbound/learn.h"

namespace leakbound::app {

/// A design, and what a summary shows beside it.
struct Found {
  Design design;
  /// For a goal: no smaller epsilon reaches it.
  std::optional<double> epsilon_lower_bound;
  /// What the useful columns reveal as they stand.
  Inspection before;
  Problem problem;
};

/// `task` with its table of costs read into the problem. Throws InputError for what is wrong with
/// it, so that a mistake is found before the main table is read.
DesignTask prepared(Host& host, DesignTask task);

/// Throws InputError when the table lacks a column that an earlier release read.
void require_earlier_columns(const Table& table, const Problem& problem);

/// While it exists, a search with `options` shows its progress, and Ctrl-C ends it early.
class Watched {
 public:
  Watched(const Host& host, unsigned threads, DesignOptions& options);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;

 private:
  std::unique_ptr<SearchWatcher> watcher_;
};

/// Designs a prepared task, watched by the host's console.
Found search(const Host& host, const Counts& counts, const DesignTask& task, unsigned threads);
/// The same for a mechanism that is learned from the rows.
Found search(const Host& host, const Table& table, const DesignTask& task,
             const LearnOptions& learning);

}  // namespace leakbound::app
