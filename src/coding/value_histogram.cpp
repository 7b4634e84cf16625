#include "coding/value_histogram.h"

#include <limits>

#include "coding/bins.h"

namespace leakbound {

ValueHistogram::ValueHistogram(std::vector<double> sample, std::size_t quantiles,
                               std::size_t most_buckets)
    : quantiles_(quantiles), most_buckets_(most_buckets) {
  constexpr std::size_t kFirstRanges = 64;
  std::ranges::sort(sample);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  std::uint64_t first = 0;
  for (std::size_t part = 0; part <= kFirstRanges && !sample.empty(); ++part) {
    const std::uint64_t last = key_of(sample[part * (sample.size() - 1) / kFirstRanges]);
    if (last >= first) {
      ranges.emplace_back(std::exchange(first, last + 1), last);
    }
  }
  ranges.emplace_back(first, std::numeric_limits<std::uint64_t>::max());
  divide(ranges);
}

void ValueHistogram::divide(const std::vector<std::pair<std::uint64_t, std::uint64_t>>& ranges) {
  constexpr std::size_t kFewestBuckets = 16;
  firsts_.clear();
  ranges_.clear();
  bucket_count_ = 0;
  for (const auto& [first, last] : ranges) {
    const std::size_t buckets = std::max(most_buckets_ / ranges.size(), kFewestBuckets);
    const auto shift = static_cast<unsigned>(std::bit_width((last - first) / buckets));
    firsts_.push_back(first);
    ranges_.push_back({last, shift, bucket_count_});
    bucket_count_ += ((last - first) >> shift) + 1;
  }
}

void ValueHistogram::end_pass(std::span<const Buckets* const> filled) {
  Buckets all = std::exchange(settled_, {});
  const auto earlier = std::ssize(all);
  for (std::size_t at = 0; at < bucket_count_; ++at) {
    Bucket sum;
    for (const Buckets* buckets : filled) {
      const Bucket& part = (*buckets)[at];
      sum = {sum.weight + part.weight, std::min(sum.low, part.low), std::max(sum.high, part.high)};
    }
    if (sum.low <= sum.high) {
      all.push_back(sum);
    }
  }
  std::ranges::inplace_merge(all, all.begin() + earlier, {}, &Bucket::low);

  std::vector<double> below{0};
  below.reserve(all.size() + 1);
  for (const Bucket& bucket : all) {
    below.push_back(below.back() + bucket.weight);
  }
  const std::vector<bool> decides = values_deciding_quantiles(below, quantiles_);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  gaps_.clear();
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (decides[at] && all[at].low < all[at].high) {
      ranges.emplace_back(key_of(all[at].low), key_of(all[at].high));
    } else {
      settled_.push_back(all[at]);
    }
    if (at > 0 && (decides[at - 1] || decides[at])) {
      gaps_.emplace_back(all[at - 1].high, all[at].low);
    }
  }
  divide(ranges);
}

}  // namespace leakbound
