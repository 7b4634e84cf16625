#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/table.h"
#include "table/csv/csv_scanner.h"
#include "table/csv/sample.h"

namespace leakbound {

/// The separators that need no evidence beyond splitting the rows evenly.
inline constexpr std::string_view kUsualSeparators = ",;\t|";
/// These occur in ordinary text too, so they must split every row evenly.
inline constexpr std::string_view kRareSeparators = " :~^\x01\x1f";

/// A way of reading the start of a file.
struct Dialect {
  char separator = ',';
  /// Another separator that fits as well, which makes the file ambiguous.
  std::optional<char> rival{};
  /// The offset past the titles, or past the lines that the caller skips.
  std::size_t start = 0;
  /// The rows of the table, its header first.
  std::vector<SampleRow> rows{};
};

/// Settles what `table` leaves open. A table of one column gets a comma. `text` begins after any
/// byte order mark.
Dialect detect_dialect(std::string_view text, const Table& table);

/// `rows` begins with the header, if there is one, which must be sound.
RowShape detect_shape(Sample rows, const Table& table);

/// For messages: "comma", "tab" and so on.
std::string separator_name(char separator);

/// Whether tabs separate the columns, and the first of them is several columns joined by commas.
bool joins_columns_with_commas(std::string_view text);

}  // namespace leakbound
