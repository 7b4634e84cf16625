// Whether a line end lies inside quotes depends on all that came before it. So each worker scans
// its chunk on the guess that it starts at a row, and then waits for the chunk before to confirm
// that. In the rare other case it takes over the unfinished row and scans again.

#include "table/csv_pass.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>
#include <string>

#include "base/parallel.h"
#include "table/chunk_reader.h"

namespace leakbound {
namespace {

/// Reading is serial, so further workers would only wait and take memory.
constexpr unsigned kMostWorkers = 8;

class Pass {
 public:
  Pass(const CsvFile& file, const std::vector<std::size_t>& wanted, const PassSteps& steps)
      : file_(file), wanted_(wanted), steps_(steps), reader_(file), line_(file.rows_line()) {}

  void run() {
    const std::size_t workers = worker_count(file_);
    parallel_for(workers, static_cast<unsigned>(workers),
                 [this](std::size_t worker) { work(worker); });
    if (error_) {
      std::rethrow_exception(error_);
    }
    file_.findings().empty_rows = empty_rows_;
  }

 private:
  /// One worker's current chunk.
  struct Job {
    CsvScanner scanner;
    Chunk chunk{};
    std::uint64_t number = 0;
    bool is_last = false;
  };

  void work(std::size_t worker) {
    Job job{CsvScanner(file_.layout().separator, file_.shape(), wanted_, file_.settings())};
    try {
      while (read(job) && handle(job, worker)) {
      }
    } catch (...) {
      fail(job.number);
    }
  }

  bool read(Job& job) {
    const std::scoped_lock lock(reader_mutex_);
    if (reader_.done()) {
      return false;
    }
    job.number = chunks_read_++;
    reader_.read(job.chunk);
    job.is_last = reader_.done();
    return true;
  }

  /// Returns false when an earlier chunk has failed.
  bool handle(Job& job, std::size_t worker) {
    const Scan* scan = &job.scanner.scan(job.chunk.text());
    if (!wait_for_turn(chunks_confirmed_, job.number)) {
      return false;
    }
    if (!unfinished_row_.empty()) {
      job.chunk.prepend(unfinished_row_);
      scan = &job.scanner.scan(job.chunk.text());
    }
    const Rows rows{job.number, job.chunk.text(), line_, scan->cells};
    const bool faulty =
        scan->stopped_at && (job.is_last || scan->stopped_at->status != RowStatus::kUnfinished);
    if (!faulty) {
      unfinished_row_ = rows.text.substr(scan->bytes);
      line_ += scan->lines;
      empty_rows_ += scan->empty_rows;
      end_turn(chunks_confirmed_);
    }
    // The rows before a fault may hold an earlier error.
    steps_.process(worker, rows);
    if (faulty) {
      file_.refuse_row(*scan->stopped_at, rows.text, rows.first_line);
    }
    if (steps_.finish_in_order) {
      if (!wait_for_turn(chunks_finished_, job.number)) {
        return false;
      }
      steps_.finish_in_order(worker);
      end_turn(chunks_finished_);
    }
    return true;
  }

  bool wait_for_turn(const std::uint64_t& turn, std::uint64_t chunk) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn == chunk || failed_chunk_ < chunk; });
    return failed_chunk_ > chunk;
  }

  void end_turn(std::uint64_t& turn) {
    {
      const std::scoped_lock lock(mutex_);
      ++turn;
    }
    changed_.notify_all();
  }

  void fail(std::uint64_t chunk) {
    const std::scoped_lock lock(mutex_);
    if (chunk < failed_chunk_) {
      failed_chunk_ = chunk;
      error_ = std::current_exception();
    }
    changed_.notify_all();
  }

  const CsvFile& file_;
  const std::vector<std::size_t>& wanted_;
  const PassSteps& steps_;

  std::mutex reader_mutex_;
  ChunkReader reader_;
  std::uint64_t chunks_read_ = 0;

  // These belong to the worker whose turn it is to confirm.
  std::string unfinished_row_;
  std::uint64_t line_;
  std::uint64_t empty_rows_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t chunks_confirmed_ = 0;
  std::uint64_t chunks_finished_ = 0;
  std::uint64_t failed_chunk_ = std::numeric_limits<std::uint64_t>::max();
  std::exception_ptr error_;
};

}  // namespace

std::size_t worker_count(const CsvFile& file) {
  return std::min(thread_count(file.table().threads), kMostWorkers);
}

void run_pass(const CsvFile& file, const std::vector<std::size_t>& wanted, const PassSteps& steps) {
  Pass(file, wanted, steps).run();
}

}  // namespace leakbound
