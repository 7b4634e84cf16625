// The cells that a learned mechanism took as missing because it could not read them.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/message.h"
#include "coding/encoder.h"

namespace leakbound {

/// Thread-safe.
class UnreadAmounts {
 public:
  /// For a cell that got no code of its own. Missing values and rare categories are passed over.
  void add(const FeatureColumn& column, std::string_view cell);

  /// One for each column.
  [[nodiscard]] std::vector<Message> warnings() const;

 private:
  mutable std::mutex mutex_;
  /// The first in byte order, so that it does not depend on the threads.
  std::map<const FeatureColumn*, std::string> examples_;
};

}  // namespace leakbound
