#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <limits>
#include <mutex>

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

}  // namespace leakbound
