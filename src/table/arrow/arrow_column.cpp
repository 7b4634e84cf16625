#include "table/arrow/arrow_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstring>
#include <type_traits>
#include <utility>

#include "leakbound/error.h"

namespace leakbound {
namespace {

/// For one chunk of rows. It also keeps offsets within the 32 bits of a CellSpan.
constexpr std::size_t kMostTextBytes = kMaxCombinationBytes;
/// An entry of a dictionary that is longer than this is written only once for a chunk.
constexpr std::size_t kLongestRepeatedEntry = 256;
constexpr std::int64_t kMillisecondsPerDay = 86'400'000;

/// Buffers need not be aligned.
template <typename Value>
Value load(const void* buffer, std::int64_t index) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(buffer) + index * std::int64_t{sizeof(Value)},
              sizeof(Value));
  return value;
}

void require_room(const std::string& text, std::size_t bytes) {
  if (bytes > kMostTextBytes - std::min(text.size(), kMostTextBytes)) {
    throw InputError(
        fmt::format("a few thousand rows hold more text than the limit of {} bytes; leave out free "
                    "text, or shorten it",
                    kMostTextBytes));
  }
}

CellSpan span_from(std::size_t begin, const std::string& text) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(text.size() - begin)};
}

/// A cell that starts with a quote is taken to be quoted, so such text is quoted here.
void append_text(std::string_view cell, std::string& text) {
  require_room(text, cell.size());
  if (!cell.starts_with('"')) {
    text += cell;
    return;
  }
  text += '"';
  for (const char c : cell) {
    text.append(c == '"' ? 2 : 1, c);
  }
  text += '"';
}

/// `append` takes an index into the buffers.
template <typename Append>
void write_each(const ArrowArray& array, std::int64_t first, std::size_t count, CellSpan* cells,
                std::string& text, Append append) {
  for (std::int64_t row = first; row < first + static_cast<std::int64_t>(count); ++row) {
    const std::size_t begin = text.size();
    if (!is_null(array, row)) {
      append(array.offset + row);
    }
    *cells++ = span_from(begin, text);
  }
}

template <typename Offset>
void write_strings(const ArrowArray& array, std::int64_t first, std::size_t count,
                   const ValueStyle& /*style*/, CellSpan* cells, std::string& text) {
  const auto offset_of = [&](std::size_t row) {
    return static_cast<std::size_t>(
        load<Offset>(array.buffers[1], array.offset + first + static_cast<std::int64_t>(row)));
  };
  const std::size_t start = offset_of(0);
  const std::size_t size = offset_of(count) - start;
  require_room(text, size);
  // The cells lie side by side, so one copy takes them all.
  const std::size_t base = text.size();
  const std::string_view bytes(static_cast<const char*>(array.buffers[2]) + start, size);
  text += bytes;
  for (std::size_t row = 0, begin = 0; row < count; ++row) {
    const std::size_t end = offset_of(row + 1) - start;
    if (end < begin || end > size) {
      throw InputError("its offsets are out of order");
    }
    cells[row] = {static_cast<std::uint32_t>(base + begin),
                  static_cast<std::uint32_t>(end - begin)};
    if (is_null(array, first + static_cast<std::int64_t>(row))) {
      cells[row].size = 0;
    } else if (end > begin && bytes[begin] == '"') {
      const std::size_t quoted = text.size();
      append_text(bytes.substr(begin, end - begin), text);
      cells[row] = span_from(quoted, text);
    }
    begin = end;
  }
}

/// A view has 16 bytes: a size, and then either the text itself or its start, buffer and offset.
void write_views(const ArrowArray& array, std::int64_t first, std::size_t count,
                 const ValueStyle& /*style*/, CellSpan* cells, std::string& text) {
  constexpr std::uint32_t kMostInline = 12;
  const std::int64_t data_buffers = array.n_buffers - 3;
  write_each(array, first, count, cells, text, [&](std::int64_t index) {
    const char* const view = static_cast<const char*>(array.buffers[1]) + 16 * index;
    const auto size = load<std::uint32_t>(view, 0);
    if (size <= kMostInline) {
      append_text({view + 4, size}, text);
      return;
    }
    const std::int64_t buffer = load<std::uint32_t>(view, 2);
    const std::int64_t offset = load<std::uint32_t>(view, 3);
    if (buffer >= data_buffers ||
        offset + size > load<std::int64_t>(array.buffers[array.n_buffers - 1], buffer)) {
      throw InputError("a view points outside its buffers");
    }
    append_text({static_cast<const char*>(array.buffers[2 + buffer]) + offset, size}, text);
  });
}

template <typename Number>
void write_numbers(const ArrowArray& array, std::int64_t first, std::size_t count,
                   const ValueStyle& style, CellSpan* cells, std::string& text) {
  write_each(array, first, count, cells, text, [&](std::int64_t index) {
    const auto value = load<Number>(array.buffers[1], index);
    if constexpr (std::is_floating_point_v<Number>) {
      append_float(value, style, text);
    } else {
      std::array<char, 24> digits{};
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    }
  });
}

void write_booleans(const ArrowArray& array, std::int64_t first, std::size_t count,
                    const ValueStyle& style, CellSpan* cells, std::string& text) {
  const auto add = [&](std::string_view word) {
    const std::size_t begin = text.size();
    return span_from(begin, text += word);
  };
  const std::array words{add(style.no), add(style.yes)};
  for (std::int64_t row = first; row < first + static_cast<std::int64_t>(count); ++row) {
    *cells++ = is_null(array, row) ? CellSpan()
                                   : words[bit_at(array.buffers[1], array.offset + row) ? 1 : 0];
  }
}

template <typename Tick, std::int64_t TicksPerDay>
void write_dates(const ArrowArray& array, std::int64_t first, std::size_t count,
                 const ValueStyle& /*style*/, CellSpan* cells, std::string& text) {
  constexpr std::int64_t kMostDays = 10'000'000;
  write_each(array, first, count, cells, text, [&](std::int64_t index) {
    const auto ticks = load<Tick>(array.buffers[1], index);
    const std::int64_t days = ticks / TicksPerDay - (ticks % TicksPerDay < 0 ? 1 : 0);
    if (days < -kMostDays || days > kMostDays) {
      text += days < 0 ? "-infinity" : "infinity";  // Databases store these as the extreme days.
      return;
    }
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    text += fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                        static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  });
}

void write_nulls(const ArrowArray& /*array*/, std::int64_t /*first*/, std::size_t count,
                 const ValueStyle& /*style*/, CellSpan* cells, std::string& /*text*/) {
  std::fill_n(cells, count, CellSpan());
}

ArrowColumn::Writer writer_for(const ArrowSchema& values) {
  static const std::map<std::string_view, ArrowColumn::Writer> writers = {
      {"n", write_nulls},
      {"b", write_booleans},
      {"c", write_numbers<std::int8_t>},
      {"C", write_numbers<std::uint8_t>},
      {"s", write_numbers<std::int16_t>},
      {"S", write_numbers<std::uint16_t>},
      {"i", write_numbers<std::int32_t>},
      {"I", write_numbers<std::uint32_t>},
      {"l", write_numbers<std::int64_t>},
      {"L", write_numbers<std::uint64_t>},
      {"f", write_numbers<float>},
      {"g", write_numbers<double>},
      {"u", write_strings<std::int32_t>},
      {"U", write_strings<std::int64_t>},
      {"vu", write_views},
      {"z", write_strings<std::int32_t>},
      {"Z", write_strings<std::int64_t>},
      {"vz", write_views},
      {"tdD", write_dates<std::int32_t, 1>},
      {"tdm", write_dates<std::int64_t, kMillisecondsPerDay>}};
  const std::string_view format = values.format;
  const auto found = writers.find(format);
  if (found != writers.end() && values.dictionary == nullptr) {
    return found->second;
  }
  throw InputError(
      format.starts_with('+') || values.dictionary != nullptr
          ? "it holds lists or other nested values; make columns of single values from it"
          : fmt::format("its Arrow format is {}; cast it to text", in_quotes(format)));
}

}  // namespace

template <typename Index>
void ArrowColumn::look_up(const ArrowArray& array, std::int64_t first, std::vector<CellSpan>& cells,
                          std::string& text) const {
  const ArrowArray& values = *array.dictionary;
  const auto size = static_cast<std::size_t>(values.length);
  // A small dictionary is written once, and of a large one only what the rows use.
  std::vector<CellSpan> entries(size <= cells.size() ? size : 0);
  if (!entries.empty()) {
    write_values_(values, 0, size, style_, entries.data(), text);
  }
  std::map<Index, CellSpan> long_entries;
  std::int64_t row = first;
  for (CellSpan& cell : cells) {
    if (is_null(array, row)) {
      cell = {};
    } else if (const auto index = load<Index>(array.buffers[1], array.offset + row);
               std::cmp_less(index, 0) || std::cmp_greater_equal(index, size)) {
      throw InputError("an index lies outside its dictionary");
    } else if (!entries.empty()) {
      cell = entries[static_cast<std::size_t>(index)];
    } else if (const auto known = long_entries.find(index); known != long_entries.end()) {
      cell = known->second;
    } else {
      write_values_(values, static_cast<std::int64_t>(index), 1, style_, &cell, text);
      if (cell.size > kLongestRepeatedEntry) {
        long_entries.emplace(index, cell);
      }
    }
    ++row;
  }
}

ArrowColumn::ArrowColumn(const ArrowSchema& field, const ValueStyle& style)
    : style_(style),
      write_values_(writer_for(field.dictionary != nullptr ? *field.dictionary : field)) {
  static const std::map<std::string_view, LookUp> by_index_format = {
      {"c", &ArrowColumn::look_up<std::int8_t>},  {"C", &ArrowColumn::look_up<std::uint8_t>},
      {"s", &ArrowColumn::look_up<std::int16_t>}, {"S", &ArrowColumn::look_up<std::uint16_t>},
      {"i", &ArrowColumn::look_up<std::int32_t>}, {"I", &ArrowColumn::look_up<std::uint32_t>},
      {"l", &ArrowColumn::look_up<std::int64_t>}, {"L", &ArrowColumn::look_up<std::uint64_t>}};
  if (field.dictionary != nullptr) {
    const auto found = by_index_format.find(field.format);
    if (found == by_index_format.end()) {
      throw InputError("the indices of its dictionary are not integers");
    }
    look_up_ = found->second;
  }
}

void ArrowColumn::write(const ArrowArray& array, std::int64_t first, std::vector<CellSpan>& cells,
                        std::string& text) const {
  if (look_up_ == nullptr) {
    write_values_(array, first, cells.size(), style_, cells.data(), text);
  } else {
    (this->*look_up_)(array, first, cells, text);
  }
}

}  // namespace leakbound
