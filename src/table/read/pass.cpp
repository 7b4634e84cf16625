// Whether a line end lies inside quotes depends on all that came before it. So each worker scans
// its chunk on the guess that it starts at a row, and then waits for the chunk before to confirm
// that. In the rare other case it takes over the unfinished row and scans again.

#include "table/read/pass.h"

#include <algorithm>
#include <mutex>
#include <string>

#include "base/parallel.h"
#include "table/read/arrow_pass.h"
#include "table/read/chunk_reader.h"
#include "table/read/chunk_turns.h"
#include "table/read/interruption.h"

namespace leakbound {
namespace {

/// Reading is serial, so further workers would only wait and take memory.
constexpr unsigned kMostWorkers = 8;

class Pass {
 public:
  Pass(const OpenTable& file, const std::vector<std::size_t>& wanted, const PassSteps& steps)
      : file_(file), wanted_(wanted), steps_(steps), reader_(file), line_(file.rows_line()) {}

  void run() {
    // A thread takes longer to start than a short table does to read.
    const bool is_short = file_.rows_end() < file_.rows_offset() + file_.settings().chunk_bytes;
    const std::size_t workers = is_short ? 1 : worker_count(file_);
    parallel_for(workers, static_cast<unsigned>(workers),
                 [this](std::size_t worker) { work(worker); });
    turns_.throw_first_error();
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
      turns_.fail(job.number);
    }
  }

  bool read(Job& job) {
    const std::scoped_lock lock(reader_mutex_);
    if (reader_.done()) {
      return false;
    }
    job.number = chunks_read_++;
    allow_interruption(file_.table().internal.cache);
    reader_.read(job.chunk);
    job.is_last = reader_.done();
    return true;
  }

  /// Returns false when an earlier chunk has failed.
  bool handle(Job& job, std::size_t worker) {
    const Scan* scan = &job.scanner.scan(job.chunk.text());
    if (!turns_.wait_for(chunks_confirmed_, job.number)) {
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
      turns_.end(chunks_confirmed_);
    }
    // The rows before a fault may hold an earlier error.
    steps_.process(worker, rows);
    if (faulty) {
      file_.refuse_row(*scan->stopped_at, rows.text, rows.first_line);
    }
    if (steps_.finish_in_order) {
      if (!turns_.wait_for(chunks_finished_, job.number)) {
        return false;
      }
      steps_.finish_in_order(worker);
      turns_.end(chunks_finished_);
    }
    return true;
  }

  const OpenTable& file_;
  const std::vector<std::size_t>& wanted_;
  const PassSteps& steps_;

  std::mutex reader_mutex_;
  ChunkReader reader_;
  std::uint64_t chunks_read_ = 0;

  // These belong to the worker whose turn it is to confirm.
  std::string unfinished_row_;
  std::uint64_t line_;
  std::uint64_t empty_rows_ = 0;

  ChunkTurns turns_;
  std::uint64_t chunks_confirmed_ = 0;
  std::uint64_t chunks_finished_ = 0;
};

}  // namespace

std::size_t worker_count(const OpenTable& file) {
  return std::min(thread_count(file.table().threads), kMostWorkers);
}

void run_pass(const OpenTable& file, const std::vector<std::size_t>& wanted,
              const PassSteps& steps) {
  if (file.table().source) {
    run_arrow_pass(file, wanted, steps);
  } else {
    Pass(file, wanted, steps).run();
  }
  file.check_respellings();
}

}  // namespace leakbound
