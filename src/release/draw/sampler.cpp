#include "release/draw/sampler.h"

#include <bit>
#include <cstddef>

namespace leakbound {

// A power of two of buckets divides the denominator, so nothing is ever rounded.
Sampler::Sampler(const KernelRow& row)
    : buckets_(std::bit_ceil(row.outputs.size())),
      bucket_bits_(std::countr_zero(kKernelDenominator / buckets_.size())) {
  const std::uint64_t capacity = std::uint64_t{1} << bucket_bits_;
  std::vector<std::uint64_t> unplaced = row.weights;
  unplaced.resize(buckets_.size());
  std::vector<std::uint32_t> outputs = row.outputs;
  outputs.resize(buckets_.size(), outputs.front());

  std::vector<std::size_t> light;
  std::vector<std::size_t> heavy;
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    buckets_[i] = {i * capacity, {outputs[i], outputs[i]}};
    (unplaced[i] < capacity ? light : heavy).push_back(i);
  }
  // The open buckets average exactly `capacity`. So a light one always finds a heavy one to fill
  // it, and those left at the end are full.
  while (!light.empty()) {
    const std::size_t filled = light.back();
    const std::size_t donor = heavy.back();
    light.pop_back();
    buckets_[filled].boundary += unplaced[filled];
    buckets_[filled].outputs[1] = outputs[donor];
    unplaced[donor] -= capacity - unplaced[filled];
    if (unplaced[donor] < capacity) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
}

}  // namespace leakbound
