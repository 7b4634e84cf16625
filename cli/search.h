#pragma once

#include <memory>
#include <optional>

#include "design_request.h"
#include "host.h"
#include "leakbound/audit.h"
#include "leakbound/design.h"

namespace leakbound::cli {

struct Found {
  Design design;
  /// For the inverse question.
  std::optional<double> epsilon_lower_bound;
  /// What the useful columns reveal as they stand.
  Inspection before;
  Problem problem;
};

/// While it exists, a search with `options` shows its progress, and Ctrl-C ends it early.
class Watched {
 public:
  Watched(const Host& host, unsigned threads, DesignOptions& options);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;

 private:
  std::unique_ptr<SearchWatcher> watcher_;
};

/// Designs, watched by the host's console.
Found search(const Host& host, const Counts& counts, const DesignRequest& request,
             unsigned threads);

}  // namespace leakbound::cli
