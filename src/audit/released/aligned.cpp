// A pass pushes its rows at the caller, so two files cannot be read in step on one thread. The
// released file is read on a second one, which hands over a few chunks of numbered rows at a time.

#include "audit/released/aligned.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <system_error>
#include <unordered_map>

#include "audit/limits.h"
#include "base/message.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "table/read/pass.h"

namespace leakbound {
namespace {

using Numbers = std::vector<std::uint32_t>;

void limit_cells(std::size_t cells) {
  if (cells > kMostAlignedCells) {
    throw InputError(message("too-many-combinations",
                             "the secret and the released cells have more than {} combinations. "
                             "Leave ids out with {}, and bin a numeric secret",
                             kMostAlignedCells, option("columns")));
  }
}

Table read_in_order(Table table) {
  table.threads = 1;
  return table;
}

/// Numbers the tuples that some columns of a file hold, as they are written.
class NumberedColumns {
 public:
  NumberedColumns(const Table& table, const Columns& columns)
      : file_(read_in_order(table)), wanted_(file_.find(columns)) {}

  /// Hands over the numbers of each chunk's rows, in the file's order.
  void read(const std::function<void(Numbers)>& take) {
    run_pass(file_, wanted_,
             {[&](std::size_t /*worker*/, const Rows& rows) { take(number(rows)); }});
  }

  [[nodiscard]] const Cells& tuple(std::uint32_t number) const { return tuples_[number]; }

 private:
  Numbers number(const Rows& rows) {
    Numbers numbers;
    numbers.reserve(rows.cells.size() / wanted_.size());
    for (std::size_t first = 0; first < rows.cells.size(); first += wanted_.size()) {
      const auto row = rows.cells.subspan(first, wanted_.size());
      key_.clear();
      for (const CellSpan& cell : row) {
        key_.append(reinterpret_cast<const char*>(&cell.size), sizeof cell.size);
        key_.append(rows.raw(cell));
      }
      const auto [entry, is_new] =
          numbers_.try_emplace(key_, static_cast<std::uint32_t>(tuples_.size()));
      if (is_new) {
        limit_cells(numbers_.size());
        Cells& tuple = tuples_.emplace_back();
        for (const CellSpan& cell : row) {
          tuple.push_back(text_of(rows, cell, wanted_[tuple.size()]));
        }
      }
      numbers.push_back(entry->second);
    }
    return numbers;
  }

  [[nodiscard]] std::string text_of(const Rows& rows, const CellSpan& cell,
                                    std::size_t position) const {
    try {
      return file_.value_in(position, rows.raw(cell));
    } catch (const InputError& error) {
      file_.refuse_line(rows.line_of(cell), error.message());
    }
  }

  OpenTable file_;
  std::vector<std::size_t> wanted_;
  std::string key_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<Cells> tuples_;
};

/// A short queue from one thread to another. Either can close it.
class Handover {
 public:
  /// Throws once the queue is closed, which ends the pass that feeds it.
  void put(Numbers chunk) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || chunks_.size() < kMostChunks; });
    if (closed_) {
      throw Error("the rows are no longer wanted");
    }
    chunks_.push_back(std::move(chunk));
    changed_.notify_all();
  }

  /// Nothing once the queue is closed and empty.
  std::optional<std::uint32_t> next() {
    while (taken_ == current_.size()) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return closed_ || !chunks_.empty(); });
      if (chunks_.empty()) {
        return std::nullopt;
      }
      current_ = std::move(chunks_.front());
      taken_ = 0;
      chunks_.pop_front();
      changed_.notify_all();
    }
    return current_[taken_++];
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  static constexpr std::size_t kMostChunks = 4;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Numbers> chunks_;
  bool closed_ = false;
  // Only the taker uses these.
  Numbers current_;
  std::size_t taken_ = 0;
};

struct Closer {
  Handover& handover;
  ~Closer() { handover.close(); }
};

struct Pairs {
  /// Keyed by the table's number, then the released file's.
  std::unordered_map<std::uint64_t, std::uint64_t> counts;
  std::uint64_t table_rows = 0;
  std::uint64_t released_rows = 0;
};

std::future<void> on_another_thread(const std::function<void()>& work) {
  try {
    return std::async(std::launch::async, work);
  } catch (const std::system_error&) {
    throw Error("cannot start a thread: out of memory, or too many processes");
  }
}

Pairs pair_rows(NumberedColumns& table, NumberedColumns& released) {
  Handover handover;
  std::future<void> reader = on_another_thread([&] {
    const Closer closer{handover};
    released.read([&](Numbers chunk) { handover.put(std::move(chunk)); });
  });
  // After an error this lets the reader end, before its future waits for it.
  const Closer closer{handover};

  Pairs pairs;
  table.read([&](const Numbers& chunk) {
    pairs.table_rows += chunk.size();
    for (const std::uint64_t own : chunk) {
      const auto other = handover.next();
      if (!other) {
        break;
      }
      ++pairs.released_rows;
      ++pairs.counts[own << 32U | *other];
    }
    limit_cells(pairs.counts.size());
  });
  while (handover.next()) {
    ++pairs.released_rows;
  }
  reader.get();
  return pairs;
}

}  // namespace

Counts count_aligned(const Table& table, const Columns& columns, const Table& released,
                     const Columns& released_columns) {
  NumberedColumns own(table, columns);
  NumberedColumns other(released, released_columns);
  const Pairs pairs = pair_rows(own, other);
  if (pairs.table_rows != pairs.released_rows) {
    const bool lacks_one =
        released.header && !released.source && pairs.released_rows + 1 == pairs.table_rows;
    throw InputError(message(
        "row-counts-differ",
        "{} has {} rows, but {} has {}; the audit needs one released row for each, in the same "
        "order{}",
        input_name(released.path), pairs.released_rows, input_name(table.path), pairs.table_rows,
        lacks_one ? compose(". If its first line is data, give {}", option("released-no-header"))
                  : ""));
  }

  Columns names = columns;
  for (const std::string& name : released_columns) {
    names.push_back(unused_name("released_" + name, names));
  }
  Counts counts(names);
  for (const auto& [key, rows] : pairs.counts) {
    Cells cells = own.tuple(static_cast<std::uint32_t>(key >> 32U));
    const Cells& output = other.tuple(static_cast<std::uint32_t>(key));
    cells.insert(cells.end(), output.begin(), output.end());
    counts.add(cells, Weight(rows));
  }
  return counts;
}

}  // namespace leakbound
