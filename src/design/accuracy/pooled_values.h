#pragma once

#include <cstdint>
#include <vector>

#include "model/numbered_counts.h"
#include "model/source.h"

namespace leakbound {

/// A source whose useful values are pooled wherever they have the same P(S|y).
///
/// When every change costs the same, this loses nothing. Merging the outputs of one pool raises
/// neither the loss nor a convex criterion, and a pool's output can be shared out among its values
/// again with the same lifts for each.
class PooledValues {
 public:
  explicit PooledValues(const NumberedCounts& numbered);

  [[nodiscard]] const Source& source() const { return source_; }
  /// For each input of source(), the pool that it belongs to.
  [[nodiscard]] const std::vector<std::uint32_t>& pool_of() const { return pool_of_; }
  [[nodiscard]] std::size_t pools() const { return values_.size(); }

  /// The mixture over useful values that has the loss and the lifts of one over pools.
  [[nodiscard]] Mixture unpooled(const Mixture& mixture) const;

 private:
  const NumberedCounts* numbered_;
  Source source_;
  std::vector<std::uint32_t> pool_of_;
  /// For each input of source(), the inputs that it stands for and their masses.
  std::vector<Sparse> members_;
  /// For each pool, its values and their shares of it.
  std::vector<Sparse> values_;
};

}  // namespace leakbound
