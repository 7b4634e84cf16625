#include "model/sparse.h"

#include <algorithm>
#include <utility>

namespace leakbound {

double sum(const Sparse& vector) {
  double total = 0;
  for (const auto& entry : vector) {
    total += entry.value;
  }
  return total;
}

double dot(const Sparse& sparse, const std::vector<double>& dense) {
  double total = 0;
  for (const auto& [index, value] : sparse) {
    total += value * dense[index];
  }
  return total;
}

Sparse scaled(Sparse vector, double factor) {
  for (auto& entry : vector) {
    entry.value *= factor;
  }
  return vector;
}

Sparse normalised(Sparse vector) {
  const double total = sum(vector);
  for (auto& entry : vector) {
    entry.value /= total;
  }
  return vector;
}

Sparse compacted(Sparse entries) {
  std::sort(entries.begin(), entries.end());
  std::size_t kept = 0;
  for (const auto entry : entries) {
    if (kept > 0 && entries[kept - 1].index == entry.index) {
      entries[kept - 1].value += entry.value;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
  std::erase_if(entries, [](const Entry& entry) { return !(entry.value > 0); });
  return entries;
}

Sparse added(Sparse a, const Sparse& b) {
  a.insert(a.end(), b.begin(), b.end());
  return compacted(std::move(a));
}

Sparse to_sparse(const std::vector<double>& dense) {
  Sparse vector;
  for (std::uint32_t index = 0; index < dense.size(); ++index) {
    if (dense[index] > 0) {
      vector.push_back({index, dense[index]});
    }
  }
  return vector;
}

}  // namespace leakbound
