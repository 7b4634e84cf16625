// Finds the values at which a column's quantiles cut, exactly and in bounded memory. Each pass over
// the column sums it in buckets, and the next divides those in which a cut may fall.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/count_up_to.h"

namespace leakbound {

class ValueHistogram {
 public:
  struct Bucket {
    double weight = 0;
    /// The least and the greatest value that it was given.
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
  };
  using Buckets = std::vector<Bucket>;

  /// A pass fills about `most_buckets`. Those of the first are finest where `sample` is dense.
  ValueHistogram(std::vector<double> sample, std::size_t quantiles, std::size_t most_buckets);

  [[nodiscard]] bool needs_a_pass() const { return !ranges_.empty(); }
  /// What one worker fills during a pass.
  [[nodiscard]] Buckets empty_buckets() const { return Buckets(bucket_count_); }
  void add(double value, double weight, Buckets& buckets) const {
    const std::uint64_t key = key_of(value);
    const std::size_t after = count_up_to(firsts_, key);
    if (after > 0 && key <= ranges_[after - 1].last) {
      const Range& range = ranges_[after - 1];
      Bucket& bucket = buckets[range.offset + ((key - firsts_[after - 1]) >> range.shift)];
      bucket = {bucket.weight + weight, std::min(bucket.low, value), std::max(bucket.high, value)};
    }
  }
  /// Takes what each worker has filled.
  void end_pass(std::span<const Buckets* const> filled);

  /// After the last pass: pairs of neighbouring values, among which are those around each cut.
  [[nodiscard]] const std::vector<std::pair<double, double>>& gaps() const { return gaps_; }

 private:
  /// Keys that are divided evenly into buckets.
  struct Range {
    std::uint64_t last;
    unsigned shift;
    std::size_t offset;
  };

  /// Rises with the value.
  static std::uint64_t key_of(double value) {
    constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
  }

  void divide(const std::vector<std::pair<std::uint64_t, std::uint64_t>>& ranges);

  std::size_t quantiles_;
  std::size_t most_buckets_;
  /// The first key of each range.
  std::vector<std::uint64_t> firsts_;
  std::vector<Range> ranges_;
  std::size_t bucket_count_ = 0;
  /// The buckets of earlier passes that this one does not divide, in order.
  Buckets settled_;
  std::vector<std::pair<double, double>> gaps_;
};

}  // namespace leakbound
