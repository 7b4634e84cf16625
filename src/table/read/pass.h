#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table/read/open_table.h"

namespace leakbound {

/// Lets the workers of a pass do some steps in the order of their chunks, and keeps the error of
/// the first chunk that failed. A `turn` counts the chunks that have done one such step.
class ChunkTurns {
 public:
  /// Returns false when an earlier chunk has failed.
  bool wait_for(const std::uint64_t& turn, std::uint64_t chunk) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn == chunk || failed_chunk_ < chunk; });
    return failed_chunk_ > chunk;
  }

  void end(std::uint64_t& turn) {
    {
      const std::scoped_lock lock(mutex_);
      ++turn;
    }
    changed_.notify_all();
  }

  /// Call it while the exception is being handled.
  void fail(std::uint64_t chunk) {
    const std::scoped_lock lock(mutex_);
    if (chunk < failed_chunk_) {
      failed_chunk_ = chunk;
      error_ = std::current_exception();
    }
    changed_.notify_all();
  }

  [[nodiscard]] bool has_failed() {
    const std::scoped_lock lock(mutex_);
    return error_ != nullptr;
  }

  /// For when every worker has ended.
  void throw_first_error() const {
    if (error_) {
      std::rethrow_exception(error_);
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t failed_chunk_ = std::numeric_limits<std::uint64_t>::max();
  std::exception_ptr error_;
};

/// The rows of one chunk of a file.
struct Rows {
  /// Counts the chunks from zero. It does not depend on the number of threads.
  std::uint64_t chunk = 0;
  /// Has kTextPadding after it.
  std::string_view text;
  /// In a table from Arrow, rows stand for lines. Both count from 1.
  std::uint64_t first_line = 0;
  /// The wanted cells of each row in turn.
  std::span<const CellSpan> cells;
  /// The cells in a row when `text` was made from Arrow or from `origin`, and otherwise zero.
  std::size_t made_width = 0;
  /// The rows as they were read, and the cells in each, when cells were added or replaced.
  const Rows* origin = nullptr;
  std::size_t origin_width = 0;

  [[nodiscard]] std::string_view raw(CellSpan cell) const {
    return {text.data() + cell.begin, cell.size};
  }
  /// Slow: meant for messages. `cell` must be an element of `cells`, and not a copy.
  [[nodiscard]] std::uint64_t line_of(const CellSpan& cell) const {
    const std::size_t row =
        made_width > 0 ? static_cast<std::size_t>(&cell - cells.data()) / made_width : 0;
    if (origin != nullptr) {
      return origin->line_of(origin->cells[row * origin_width]);
    }
    return first_line + (made_width > 0 ? row : count_line_ends(text.substr(0, cell.begin)));
  }
};

/// What a pass does with each chunk. `worker` is below worker_count(), and no two calls with the
/// same worker overlap.
struct PassSteps {
  /// Runs for several chunks at once.
  std::function<void(std::size_t worker, const Rows& rows)> process;
  /// Optional. Follows `process` on the same worker, for one chunk at a time, in file order.
  std::function<void(std::size_t worker)> finish_in_order{};
  /// The position of a column of ids, in which the float 7.0 is the cell 7.
  std::optional<std::size_t> id_position{};
};

std::size_t worker_count(const OpenTable& file);

/// Reads every row, and hands over the cells at the positions `wanted`. Of the errors in the file
/// and those that the steps throw, the one that comes first in the file is thrown.
void run_pass(const OpenTable& file, const std::vector<std::size_t>& wanted,
              const PassSteps& steps);

}  // namespace leakbound
