#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/message.h"
#include "io/input_file.h"
#include "leakbound/table.h"
#include "table/csv/sample.h"

namespace leakbound {

/// The offset at which the last `lines` lines that are not empty begin, or zero when there are no
/// more lines than that.
std::uint64_t start_of_last_lines(const InputFile& file, std::size_t lines);

/// A warning when the header looks like data, or the first row of data like names or units. `rows`
/// begins with the header, if there is one.
std::optional<Message> doubt_about_top(Sample rows, const Table& table);

/// A warning when the rows before `end` finish with totals or a note. `rows` are the first rows of
/// data, which begin at `begin`.
std::optional<Message> doubt_about_bottom(const InputFile& file, std::uint64_t begin,
                                          std::uint64_t end, char separator, Sample rows,
                                          const Table& table);

/// A warning when the lines that are left out, from `end` on, start with a row like `rows`.
std::optional<Message> doubt_about_skipped(const InputFile& file, std::uint64_t end, char separator,
                                           Sample rows, const Table& table);

/// How many lines that are not empty follow the last full row before `end`, if the first of them is
/// `first_line`. Otherwise zero.
std::size_t count_note_lines(const InputFile& file, std::uint64_t end, char separator,
                             std::size_t columns, std::string_view first_line);

}  // namespace leakbound
