#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Draws from one kernel row in constant time, by Walker's alias method in integers: of the 2^52
/// values of the low 52 bits, each output gets exactly as many as its weight.
class Sampler {
 public:
  /// The weights must sum to kKernelDenominator.
  explicit Sampler(const KernelRow& row);

  [[nodiscard]] std::uint32_t draw(std::uint64_t random_bits) const {
    const std::uint64_t value = random_bits % kKernelDenominator;
    const Bucket& bucket = buckets_[value >> bucket_bits_];
    return bucket.outputs[value < bucket.boundary ? 0 : 1];
  }

 private:
  /// A run of 2^bucket_bits_ values, shared between two outputs.
  struct Bucket {
    std::uint64_t boundary = 0;
    std::array<std::uint32_t, 2> outputs{};
  };

  std::vector<Bucket> buckets_;
  int bucket_bits_;
};

}  // namespace leakbound
