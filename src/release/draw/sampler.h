#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "leakbound/mechanism_spec.h"
#include "store/random.h"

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

/// Draws without replacement. Emptying it is a uniform shuffle of its items, in memory that depends
/// on how many kinds there are and not on how many items.
class Urn {
 public:
  /// Holds `counts[k]` items of kind k.
  explicit Urn(const std::vector<std::uint64_t>& counts);

  [[nodiscard]] bool empty() const { return sums_[1] == 0; }
  /// Removes an item, each with the same chance, and returns its kind.
  std::size_t take(RandomStream& random);

 private:
  /// A complete binary tree: node n is the sum of nodes 2n and 2n + 1, and the leaves are kinds.
  std::vector<std::uint64_t> sums_;
};

/// How many of `rows` independent draws fall on each weight, with exactly that law, in time that
/// grows as the logarithm of `rows`. The weights must be positive and sum to kKernelDenominator.
std::vector<std::uint64_t> draw_multinomial(std::uint64_t rows,
                                            const std::vector<std::uint64_t>& weights,
                                            RandomStream& random);

/// From this many tosses on, rejection is quicker than counting bits.
inline constexpr std::uint64_t kFewestTossesForRejection = std::uint64_t{1} << 15U;

/// The number of heads in `tosses` fair tosses. The law is exactly Binomial(tosses, 1/2), and the
/// expected time is bounded whatever `tosses` is.
std::uint64_t draw_heads(std::uint64_t tosses, RandomStream& random);

/// The method that draw_heads() uses for many tosses. It is exact from 32 tosses on.
std::uint64_t draw_heads_by_rejection(std::uint64_t tosses, RandomStream& random);

}  // namespace leakbound
