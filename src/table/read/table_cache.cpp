#include "table/read/table_cache.h"

#include <mutex>

#include "base/message.h"
#include "io/transcode.h"
#include "table/read/decoding.h"
#include "table/read/remote_source.h"

namespace leakbound {

struct TableCache::State {
  struct Entry {
    /// Read in place of the path: a stream, which cannot be opened again, or a file that was given.
    std::shared_ptr<const InputFile> pinned;
    /// What `text` was made from.
    std::weak_ptr<const ArrowSource> source;
    std::string fingerprint;
    std::optional<std::string> encoding;
    std::shared_ptr<TableText> text;
    std::optional<TableLayout> layout;
  };

  std::function<void()> interruption;
  std::mutex mutex;
  std::map<std::filesystem::path, Entry> entries;
};

TableCache::TableCache() : state_(std::make_shared<State>()) {}

std::shared_ptr<TableText> open_text(const Table& table) {
  TableCache::State& state = table.internal.cache.state();
  const std::scoped_lock lock(state.mutex);
  TableCache::State::Entry& entry = state.entries[table.path];
  if (table.source) {
    // The grouped counts of a remote table add to its findings, which its partitions do too.
    if (entry.source.lock() != table.source && !(entry.text && is_grouped_table(table))) {
      entry = {};
      entry.source = table.source;
      entry.text = std::make_shared<TableText>();
    }
    return entry.text;
  }
  const auto file = entry.pinned
                        ? entry.pinned
                        : std::make_shared<const InputFile>(table.path, state.interruption);
  if (is_stream(table.path)) {
    entry.pinned = file;
  }
  std::string fingerprint = file->fingerprint() + std::to_string(static_cast<int>(table.quote));
  if (table.quote == Quoting::kNone) {
    fingerprint += table.separator.value_or('\0');
  }
  if (!entry.text || entry.fingerprint != fingerprint || entry.encoding != table.encoding) {
    entry.text = decode_table(file, table, state.interruption);
    entry.source.reset();
    entry.fingerprint = std::move(fingerprint);
    entry.encoding = table.encoding;
    entry.layout.reset();
  }
  return entry.text;
}

void pin_file(const Table& table) {
  if (Descriptor file = open_regular_file(table.path); file.is_open()) {
    substitute_text(table, std::move(file));
  }
}

void substitute_text(const Table& table, Descriptor file) {
  TableCache::State& state = table.internal.cache.state();
  const std::scoped_lock lock(state.mutex);
  state.entries[table.path].pinned = std::make_shared<const InputFile>(table.path, std::move(file));
}

void interrupt_with(const TableCache& cache, std::function<void()> check) {
  cache.state().interruption = std::move(check);
}

void allow_interruption(const TableCache& cache) {
  if (const auto& check = cache.state().interruption) {
    check();
  }
}

TableLayout with_findings(TableLayout layout, const Findings& findings) {
  if (findings.windows_1252) {
    layout.encoding = kWindows1252;
    layout.remarks.notes.push_back(message(
        "encoding-detected", "not UTF-8, so read as Windows-1252 ({})", option("encoding")));
  }
  layout.empty_rows = findings.empty_rows;
  if (layout.empty_rows > 0) {
    layout.remarks.notes.push_back(message("empty-rows-skipped", "skipped {} empty row{} ({})",
                                           layout.empty_rows, layout.empty_rows == 1 ? "" : "s",
                                           option("empty-rows")));
  }
  if (findings.tidied_cells) {
    layout.remarks.notes.push_back(message(
        "cells-tidied", "trimmed cells or unified their Unicode form ({})", option("exact-text")));
  }
  if (findings.respelled_cells) {
    layout.remarks.notes.push_back(message(
        "cells-respelled", "read values as the mechanism spells them, such as 1 for 1.0 ({}, {})",
        option("numbers"), option("spellings")));
  }
  if (findings.decimal_comma) {
    layout.remarks.notes.push_back(message(
        "decimal-comma-detected", "weights have a decimal comma ({})", option("weight-decimal")));
  }
  if (findings.repeated_header) {
    layout.remarks.warnings.push_back(
        message("header-repeated",
                "a row repeats the names of the columns, as when files are joined, and was counted "
                "as data; if it is a header, delete it"));
  }
  if (findings.decimal_ids) {
    layout.remarks.warnings.push_back(message(
        "decimal-ids",
        "the {} column has whole numbers that are not written as integers, such as 7.0 for 7, and "
        "a key takes those for two people. If an earlier release wrote the ids in another way, "
        "this one draws them again, and the two can be averaged: publish it only with the ids "
        "written as they were then. For a first release, make them integers",
        option("id")));
  }
  spell_remarks(layout);
  return layout;
}

void remember_layout(const Table& table, const TableLayout& layout) {
  TableCache::State& state = table.internal.cache.state();
  const std::scoped_lock lock(state.mutex);
  state.entries[table.path].layout = layout;
}

std::map<std::filesystem::path, TableLayout> layouts_read(const TableCache& cache) {
  TableCache::State& state = cache.state();
  const std::scoped_lock lock(state.mutex);
  std::map<std::filesystem::path, TableLayout> layouts;
  for (const auto& [path, entry] : state.entries) {
    if (entry.layout) {
      layouts.emplace(path, with_findings(*entry.layout, entry.text->findings));
    }
  }
  return layouts;
}

}  // namespace leakbound
