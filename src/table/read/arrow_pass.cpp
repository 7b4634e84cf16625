// Batches are read one at a time and cut into chunks, which the workers turn into text.

#include "table/read/arrow_pass.h"

#include <algorithm>

#include "base/parallel.h"
#include "leakbound/error.h"
#include "table/arrow/arrow_column.h"
#include "table/arrow/arrow_stream.h"

namespace leakbound {
namespace {

/// A usual cell and its span take about this much, so a chunk fills what a chunk of a file does.
constexpr std::size_t kBytesPerRow = 32;

std::vector<std::size_t> each_once_in_order(std::vector<std::size_t> positions) {
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

BatchReader open_columns(const Table& table, const std::vector<std::size_t>& positions) {
  Owned<ArrowArrayStream> stream;
  table.source->open(positions, *stream);
  return {std::move(stream), input_name(table.path), table.source.get()};
}

class ArrowPass {
 public:
  ArrowPass(const OpenTable& file, const std::vector<std::size_t>& wanted, const PassSteps& steps)
      : file_(file),
        wanted_(wanted),
        steps_(steps),
        opened_(each_once_in_order(wanted)),
        reader_(open_columns(file.table(), opened_)) {
    if (reader_.schema().n_children != std::ssize(opened_)) {
      file.refuse(fmt::format("gave {} columns when it was asked for {}",
                              reader_.schema().n_children, opened_.size()));
    }
    for (const std::size_t position : wanted) {
      const ArrowSchema& field = *reader_.schema().children[child_of(position)];
      ValueStyle style = style_of(metadata_of(field, kStyleKey));
      style.decimal_mark = file.has_decimal_comma(position) ? ',' : '.';
      in_column(position, [&] {
        columns_.emplace_back(field, position == steps.id_position ? for_ids(style) : style);
      });
    }
  }

  void run() {
    const std::size_t workers = worker_count(file_);
    parallel_for(workers, static_cast<unsigned>(workers),
                 [this](std::size_t worker) { work(worker); });
    turns_.throw_first_error();
  }

 private:
  /// One worker's current chunk.
  struct Job {
    std::shared_ptr<const Owned<ArrowArray>> batch;
    std::int64_t first = 0;
    std::size_t rows = 0;
    std::uint64_t number = 0;
    std::uint64_t rows_before = 0;
    std::string text;
    std::vector<CellSpan> column;
    std::vector<CellSpan> cells;
  };

  [[nodiscard]] std::ptrdiff_t child_of(std::size_t position) const {
    return std::ranges::lower_bound(opened_, position) - opened_.begin();
  }

  template <typename Action>
  void in_column(std::size_t position, Action action) const {
    try {
      action();
    } catch (const InputError& error) {
      throw InputError(compose("cannot read column {} of {}: {}",
                               in_quotes(file_.layout().columns[position]),
                               input_name(file_.table().path), error.message()));
    }
  }

  void work(std::size_t worker) {
    Job job;
    try {
      while (take(job)) {
        steps_.process(worker, as_text(job));
        if (steps_.finish_in_order) {
          if (!turns_.wait_for(chunks_finished_, job.number)) {
            return;
          }
          steps_.finish_in_order(worker);
          turns_.end(chunks_finished_);
        }
      }
    } catch (...) {
      turns_.fail(job.number);
    }
  }

  bool take(Job& job) {
    const std::scoped_lock lock(reader_mutex_);
    if (done_ || turns_.has_failed()) {
      return false;
    }
    job.number = chunks_read_++;
    done_ = true;  // It stays so if the stream fails, since that must not be read again.
    allow_interruption(file_.table().internal.cache);
    while (!batch_ || taken_ == (*batch_)->length) {
      batch_ = std::make_shared<const Owned<ArrowArray>>(reader_.next());
      taken_ = 0;
      if (batch_->empty()) {
        return false;
      }
    }
    done_ = false;
    job.batch = batch_;
    job.first = taken_;
    job.rows = std::min(static_cast<std::size_t>((*batch_)->length - taken_),
                        std::max<std::size_t>(file_.settings().chunk_bytes / kBytesPerRow, 1));
    job.rows_before = rows_read_;
    taken_ += static_cast<std::int64_t>(job.rows);
    rows_read_ += job.rows;
    return true;
  }

  Rows as_text(Job& job) const {
    const ArrowArray& batch = **job.batch;
    const std::size_t width = wanted_.size();
    job.text.clear();
    job.column.resize(job.rows);
    job.cells.resize(job.rows * width);
    for (std::size_t i = 0; i < width; ++i) {
      in_column(wanted_[i], [&] {
        columns_[i].write(*batch.children[child_of(wanted_[i])], batch.offset + job.first,
                          job.column, job.text);
      });
      for (std::size_t row = 0; row < job.rows; ++row) {
        const bool has_row = !is_null(batch, job.first + static_cast<std::int64_t>(row));
        job.cells[row * width + i] = has_row ? job.column[row] : CellSpan();
      }
    }
    const std::size_t size = job.text.size();
    job.text.append(kTextPadding, '\0');
    const Rows rows{job.number, std::string_view(job.text).substr(0, size), job.rows_before + 1,
                    job.cells, width};
    if (size > file_.settings().max_row_bytes) {
      check_cell_sizes(rows);
    }
    return rows;
  }

  /// No cell may be longer than a row of a CSV file, or it could not be written and read back.
  void check_cell_sizes(const Rows& rows) const {
    const std::size_t limit = file_.settings().max_row_bytes;
    for (std::size_t i = 0; i < rows.cells.size(); ++i) {
      if (rows.cells[i].size > limit) {
        file_.refuse_line(
            rows.line_of(rows.cells[i]),
            fmt::format("in column {}, the cell is longer than the limit of {} bytes; shorten it",
                        in_quotes(file_.layout().columns[wanted_[i % wanted_.size()]]), limit));
      }
    }
  }

  const OpenTable& file_;
  const std::vector<std::size_t>& wanted_;
  const PassSteps& steps_;
  std::vector<std::size_t> opened_;
  /// One for each of `wanted_`.
  std::vector<ArrowColumn> columns_;

  std::mutex reader_mutex_;
  BatchReader reader_;
  std::shared_ptr<const Owned<ArrowArray>> batch_;
  std::int64_t taken_ = 0;
  std::uint64_t chunks_read_ = 0;
  std::uint64_t rows_read_ = 0;
  bool done_ = false;

  ChunkTurns turns_;
  std::uint64_t chunks_finished_ = 0;
};

}  // namespace

void run_arrow_pass(const OpenTable& file, const std::vector<std::size_t>& wanted,
                    const PassSteps& steps) {
  ArrowPass(file, wanted, steps).run();
}

}  // namespace leakbound
