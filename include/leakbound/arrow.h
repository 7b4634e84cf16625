#pragma once

// Tables in and out through the Arrow C data interface. No Arrow library is linked.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "leakbound/counts.h"

// The layouts are those of the Arrow specification, and so are the guards, which let any other
// header declare the same structures. A structure whose `release` is null is empty.
// NOLINTBEGIN(readability-identifier-naming,cppcoreguidelines-macro-usage,modernize-macro-to-enum)
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
}
// NOLINTEND(readability-identifier-naming,cppcoreguidelines-macro-usage,modernize-macro-to-enum)

namespace leakbound {

class Mechanism;
struct Release;
struct ReleaseOptions;
struct Table;

/// One file of a table that is stored as several.
struct TablePart {
  std::uint64_t rows = 0;
  /// Files in one folder have the same number.
  std::uint64_t folder = 0;
};

/// Rows that can be read again and again. Set it as a Table's `source`.
///
/// A column that is used may hold text (plain, large or view), integers, floats, booleans, dates or
/// nulls, or be a dictionary of those. A null is an empty cell.
class ArrowSource {
 public:
  virtual ~ArrowSource() = default;

  [[nodiscard]] virtual Columns columns() const = 0;
  /// In the order of the rows. Empty when the table is in one piece.
  [[nodiscard]] virtual std::vector<TablePart> parts() const { return {}; }

  /// Starts a stream of record batches that have the columns at `positions`, which ascend, and no
  /// others. Every stream must give the same rows in the same order. The caller releases it. It is
  /// used from any thread, but from one at a time.
  virtual void open(const std::vector<std::size_t>& positions, ArrowArrayStream& stream) const = 0;

  /// Called when `stream` has failed. It may throw the cause itself; otherwise the stream's last
  /// error becomes an InputError.
  virtual void throw_cause(ArrowArrayStream& /*stream*/) const {}
};

/// Takes over a stream of record batches. A stream can be read only once, so its batches are held,
/// without a copy, for as long as the source lives.
std::shared_ptr<const ArrowSource> hold_stream(ArrowArrayStream& stream);

/// Receives a table: begin(), any number of write(), finish(), commit(). When any of these, or a
/// check, fails, abandon() comes in place of the rest. Calls come from any thread, one at a time.
///
/// Batches arrive before the checks on them have ended, so nothing may be shown before commit().
///
/// A column of labels is a dictionary of text with 32-bit indices. The dictionary is the same in
/// every batch, and can hold labels that no row has: do not publish it as it stands. An empty cell
/// is empty text, never a null. Ids are plain text, and counts are int64.
///
/// A field's metadata has "leakbound.origin", a position, when it holds values of that column of
/// the table. The schema's has "leakbound.in_order", which is "true" when the rows keep their
/// order.
class ArrowSink {
 public:
  virtual ~ArrowSink() = default;

  /// The sink may move from `schema` and `batch`; the caller releases what is left. A file that is
  /// `confidential` should be readable only by its owner.
  virtual void begin(ArrowSchema& schema, bool confidential) = 0;
  /// Comes at least once, if only with no rows.
  virtual void write(ArrowArray& batch) = 0;
  /// Does all that can fail, so that several outputs can be committed together.
  virtual void finish() {}
  virtual void commit() = 0;
  virtual void abandon() noexcept = 0;
};

/// Where a table is written: to a CSV file, or to a sink.
struct Destination {
  /// With a sink, the file that it writes, if any, so that no input is replaced.
  std::filesystem::path path{};
  std::shared_ptr<ArrowSink> sink{};
};

/// As in release.h, to any destination.
Release release(const Table& table, const Mechanism& mechanism, const Destination& output,
                const ReleaseOptions& options);
Release release(const Table& table, const Mechanism& mechanism, const Destination& output);

}  // namespace leakbound
