#pragma once

#include <cstdint>
#include <vector>

namespace leakbound {

struct Entry {
  std::uint32_t index = 0;
  double value = 0;

  bool operator==(const Entry& other) const = default;
};

/// The positive entries of a vector, by increasing index.
using Sparse = std::vector<Entry>;

inline bool operator<(const Entry& a, const Entry& b) {
  return a.index != b.index ? a.index < b.index : a.value < b.value;
}

double sum(const Sparse& vector);
double dot(const Sparse& sparse, const std::vector<double>& dense);
Sparse scaled(Sparse vector, double factor);
Sparse normalised(Sparse vector);
/// Sorts the entries, adds up those of one index, and drops those that are not positive.
Sparse compacted(Sparse entries);
Sparse added(Sparse a, const Sparse& b);
Sparse to_sparse(const std::vector<double>& dense);

}  // namespace leakbound
