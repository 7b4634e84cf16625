#include "table/read/pass.h"

#include <algorithm>

#include "base/parallel.h"
#include "table/read/arrow_pass.h"
#include "table/read/cell_adder.h"

// Whether a line end lies inside quotes depends on all that came before it. So each worker scans
// its chunk on the guess that it starts at a row, and then waits for the chunk before to confirm
// that. In the rare other case it takes over the unfinished row and scans again.

namespace leakbound {
namespace {

/// A stretch of a file, with kTextPadding after it. Its memory is reused from one read to the next.
class Chunk {
 public:
  [[nodiscard]] std::string_view text() const { return {bytes_.data(), size_}; }
  void assign(std::string_view text);
  void prepend(std::string_view text);
  /// Lengthens the text, and returns the new part for the caller to fill.
  std::span<char> extend(std::size_t bytes);
  void truncate(std::size_t size) { size_ = size; }

 private:
  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

/// Cuts the rows of a file into chunks at line ends. It knows nothing of quotes, so a cut may fall
/// inside a row. Where it cuts depends on the file and the settings alone.
class ChunkReader {
 public:
  explicit ChunkReader(const OpenTable& file) : file_(file), offset_(file.rows_offset()) {}

  /// A chunk ends in a line end, unless it is empty or holds a line beyond the limit on a row.
  void read(Chunk& chunk);
  /// Whether the last chunk has been read.
  [[nodiscard]] bool done() const { return done_; }

 private:
  const OpenTable& file_;
  std::uint64_t offset_;
  std::string after_cut_;
  bool done_ = false;
};

/// The offset past the last line end at or after `from`, or zero.
std::size_t last_cut(std::string_view text, std::size_t from) {
  // A final CR may be half of a CRLF.
  for (std::size_t end = text.size() - (text.ends_with('\r') ? 1 : 0); end > from; --end) {
    if (is_line_end(text[end - 1])) {
      return end;
    }
  }
  return 0;
}

void Chunk::assign(std::string_view text) {
  size_ = 0;
  std::copy(text.begin(), text.end(), extend(text.size()).begin());
}

void Chunk::prepend(std::string_view text) {
  extend(text.size());
  char* const begin = bytes_.data();
  std::copy_backward(begin, begin + size_ - text.size(), begin + size_);
  std::copy(text.begin(), text.end(), begin);
}

std::span<char> Chunk::extend(std::size_t bytes) {
  size_ += bytes;
  bytes_.resize(std::max(bytes_.size(), size_ + kTextPadding));
  return std::span(bytes_).subspan(size_ - bytes, bytes);
}

void ChunkReader::read(Chunk& chunk) {
  const ReadSettings& settings = file_.settings();
  chunk.assign(after_cut_);
  after_cut_.clear();
  do {
    const std::size_t old_size = chunk.text().size();
    const std::size_t count =
        file_.read_at(offset_, chunk.extend(file_.readable(offset_, settings.chunk_bytes)));
    chunk.truncate(old_size + count);
    offset_ += count;
    if (count < settings.chunk_bytes) {
      if (!chunk.text().empty() && !is_line_end(chunk.text().back())) {
        chunk.extend(1).front() = '\n';
      }
      done_ = true;
      return;
    }
    if (const std::size_t cut = last_cut(chunk.text(), old_size > 0 ? old_size - 1 : 0); cut > 0) {
      after_cut_ = chunk.text().substr(cut);
      chunk.truncate(cut);
      return;
    }
  } while (chunk.text().size() <= settings.max_row_bytes + 1);
  // The scanner will refuse this line, so nothing after it matters.
  done_ = true;
}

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
  const auto read = [&](const std::vector<std::size_t>& stored, const PassSteps& each) {
    file.table().source ? run_arrow_pass(file, stored, each) : Pass(file, stored, each).run();
  };
  if (std::ranges::any_of(wanted, [&](std::size_t at) { return at >= file.shape().columns; })) {
    CellAdder adder(file, wanted);
    PassSteps with_cells = steps;
    with_cells.process = [&](std::size_t worker, const Rows& rows) {
      steps.process(worker, adder.add(worker, rows));
    };
    read(adder.stored(), with_cells);
  } else {
    read(wanted, steps);
  }
  file.check_respellings();
}

}  // namespace leakbound
