#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_set.h"
#include "base/limits.h"
#include "table/csv/csv_row.h"

namespace leakbound {

class OpenTable;

/// Tests lower them.
struct TupleLimits {
  std::uint64_t tuples = kMaxCombinations;
  std::uint64_t bytes = kMaxCombinationBytes;
  /// Until a worker has met so many, it counts the cells of settled bins as they stand.
  std::size_t before_stand_ins = 1024;
  /// The same for bins that are yet to be settled, which takes further passes.
  std::size_t before_survey = 8192;
};

/// Holds a pass to the limits on different tuples. Each is charged once, however many workers meet
/// it, so whether a table is refused does not depend on their number. Only hashes are kept.
class TupleBudget {
 public:
  explicit TupleBudget(const TupleLimits& limits) : limits_(limits) {}

  /// When the tuples become many, charge() then reads all of a CSV file once for their hashes
  /// alone. So a table past the limits is refused for a fraction of the time and memory of counting
  /// it.
  void allow_look_ahead(const OpenTable& file, const std::vector<std::size_t>& wanted);

  /// Returns false once a limit is passed. Safe to call from several threads.
  [[nodiscard]] bool charge(std::string_view text, std::span<const CellSpan> cells);
  /// What to say of the table then, after its name.
  [[nodiscard]] std::string refusal(const std::vector<std::string>& columns) const;

 private:
  struct Shard {
    std::mutex mutex;
    HashSet hashes;
  };

  void record(std::string_view text, std::span<const CellSpan> cells);
  /// Whether neither limit, divided by `parts`, has been passed.
  [[nodiscard]] bool is_within(std::uint64_t parts = 1) const;
  void look_ahead();

  /// Many small sets keep the workers apart, and grow without a peak in memory.
  static constexpr unsigned kShardBits = 6;

  TupleLimits limits_;
  std::array<Shard, std::size_t{1} << kShardBits> shards_;
  std::atomic<std::uint64_t> tuples_ = 0;
  std::atomic<std::uint64_t> bytes_ = 0;

  std::mutex ahead_mutex_;
  /// Null when there is no looking ahead to do, or no more.
  std::atomic<const OpenTable*> ahead_ = nullptr;
  std::vector<std::size_t> wanted_;
};

}  // namespace leakbound
