#pragma once

#include <memory>

#include "leakbound/arrow.h"

namespace leakbound {

/// A sink that can publish an index beside each row, as a pandas frame does.
class IndexedSink : public ArrowSink {
 public:
  /// The table's rows in the order of that index; null when there is none, or they are so already.
  /// The release warns when that order follows the secret.
  [[nodiscard]] virtual std::shared_ptr<const ArrowSource> rows_by_index() const = 0;
};

/// Null for any other sink, and for none.
inline std::shared_ptr<const ArrowSource> rows_by_index(const ArrowSink* sink) {
  const auto* indexed = dynamic_cast<const IndexedSink*>(sink);
  return indexed == nullptr ? nullptr : indexed->rows_by_index();
}

}  // namespace leakbound
