// What CsvWriter writes is read back unchanged. The reader's guesses may take an odd header for a
// title and then refuse the file, but not when its rows recur, as those of a release do.

#include "table/csv/csv_writer.h"

#include <algorithm>
#include <set>

#include "base/cell_text.h"
#include "base/text.h"
#include "fuzz/target.h"
#include "leakbound/table.h"

namespace leakbound::fuzz {
namespace {

/// Parts the cells of an input. Any other character may be in one.
constexpr char kBetween = '`';

bool is_blank(const std::string& name) { return trimmed(name).empty(); }

std::optional<std::string> read_back(const Table& table, const Columns& columns) {
  return unless_refused([&] { return listing(count(table, columns)); });
}

bool check_writer(std::string_view input) {
  Choices choices(input);
  const bool has_tabs = choices.flag();
  const std::size_t width = 1 + choices.below(5);
  const bool rows_recur = choices.flag();
  const Cells cells = split(choices.rest(), kBetween);
  if (!is_utf8(choices.rest()) || cells.size() < 2 * width) {
    return false;
  }
  const auto row = [&](std::size_t i) {
    return Cells(&cells[i * width], &cells[i * width] + width);
  };
  const Columns columns = row(0);
  // A last column without a name cannot be told from a trailing separator.
  if (std::set(columns.begin(), columns.end()).size() < width || has_zero_byte(columns) ||
      is_blank(columns.back())) {
    return false;
  }
  Table table{.path = scratch_path(has_tabs ? "out.tsv" : "out.csv"),
              .threads = 1,
              .exact_text = true,
              .spellings = Lookalikes::kKeep,
              .numbers = Lookalikes::kKeep,
              .allow_rows_in_cells = true};
  Counts counts(columns);
  CsvWriter writer(table.path, columns);
  for (int round = rows_recur ? 2 : 1; round > 0; --round) {
    for (std::size_t i = 1; i < cells.size() / width; ++i) {
      writer.write_row(row(i));
      counts.add(row(i));
    }
  }
  writer.commit();

  const std::string expected = listing(counts);
  const std::string file = printable(contents(table.path));
  const auto guessed = read_back(table, columns);
  if (guessed || (rows_recur && std::ranges::none_of(columns, is_blank))) {
    require_equal(guessed.value_or("refused"), expected, "the guesses are right about " + file);
  }
  table.separator = has_tabs ? '\t' : ',';
  table.skip_lines = 0;
  require_equal(read_back(table, columns).value_or("refused"), expected,
                "this is read back: " + file);
  return true;
}

}  // namespace

Target writer_target() {
  return {"writer",
          check_writer,
          {"011a`b`1`x`2`y, z", "001a b`c d``e;f", "120a`b`c`\"`\n`\t```",
           "030a`b`c`d`1`x`y`z`2`x`y`z`3`u`v`w`4`u`v`w`5`u`v`w`6`x`y`z"},
          {"``", "`1`", "\r\n", "sep=", "\xef\xbb\xbf", "# ", "PAR1", "PK", "`a b", "`a:b"}};
}

}  // namespace leakbound::fuzz
