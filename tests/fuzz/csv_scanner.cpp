// With every instruction set that the machine has, the vector scanner finds what the plain one
// does.

#include "table/csv/csv_scanner.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include "fuzz/target.h"

namespace leakbound::fuzz {
namespace {

bool same_row(const ParsedRow& a, const ParsedRow& b) {
  return a.status == b.status && a.offset == b.offset && a.cells == b.cells;
}

bool same_scan(const Scan& a, const Scan& b) {
  const auto same_cell = [](CellSpan x, CellSpan y) {
    return x.begin == y.begin && x.size == y.size;
  };
  return a.bytes == b.bytes && a.lines == b.lines && a.empty_rows == b.empty_rows &&
         a.stopped_at.has_value() == b.stopped_at.has_value() &&
         (!a.stopped_at || same_row(*a.stopped_at, *b.stopped_at)) &&
         std::ranges::equal(a.cells, b.cells, same_cell);
}

RowShape choose_shape(Choices& choices) {
  RowShape shape;
  shape.columns = choices.one_of<std::size_t>({1, 2, 3, 4, 5, 9, 17, 33, 70});
  const std::size_t trailing = choices.below(3);
  shape.cells = shape.columns + trailing;
  shape.must_be_empty = choices.below(trailing + 1);
  shape.trailing_varies = choices.flag();
  shape.keep_empty_rows = choices.flag();
  return shape;
}

/// Puts sound rows before the text, so that it starts anywhere in a block, or near the end of what
/// one index holds.
std::string lead_in(Choices& choices, char separator, const RowShape& shape) {
  const std::size_t place = choices.below(256);
  const bool is_far = choices.below(256) == 9;
  std::size_t bytes = is_far ? kMostIndexedBytes - place : place;
  std::string end;
  for (std::size_t cell = 1; cell < shape.cells; ++cell) {
    end.append(1, separator).append(cell < shape.columns ? "y" : "");
  }
  end += '\n';
  std::string text;
  while (bytes > end.size()) {
    const std::size_t row = bytes > 2000 ? 1000 : bytes;
    text.append(row - end.size(), 'x').append(end);
    bytes -= row;
  }
  return text;
}

bool check_scanner(std::string_view input) {
  Choices choices(input);
  const char separator = choices.one_of({',', ';', '\t', '|', ' ', '\x01', '\x1a', '~'});
  const RowShape shape = choose_shape(choices);
  std::vector<std::size_t> wanted(1 + choices.below(4));
  const std::size_t first = choices.below(shape.columns);
  const std::size_t step = 1 + choices.below(shape.columns);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    wanted[i] = (first + i * step) % shape.columns;
  }
  const std::size_t limit = choices.below(256);
  ReadSettings settings{.vectorised = false, .max_row_bytes = limit == 0 ? kMaxRowBytes : limit};
  const char padding = choices.one_of({'\0', '"', '\n', '\r', separator});
  std::string rows = lead_in(choices, separator, shape);
  rows += choices.rest();

  // No spare capacity, so that a read beyond the padding is seen.
  std::vector<char> buffer(rows.size() + kTextPadding, padding);
  std::ranges::copy(rows, buffer.begin());
  const std::string_view text(buffer.data(), rows.size());
  CsvScanner plain(separator, shape, wanted, settings);
  const Scan& expected = plain.scan(text);
  require(expected.stopped_at || expected.bytes == text.size(), "a scan ends, or says why not");
  require(expected.lines == count_line_ends(text.substr(0, expected.bytes)),
          "a scan counts the lines that it takes");

  settings.vectorised = true;
  CsvScanner vector(separator, shape, wanted, settings);
  static const std::vector<std::int64_t> instruction_sets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t set : instruction_sets) {
    hwy::SetSupportedTargetsForTest(set);
    const bool same = same_scan(vector.scan(text), expected);
    hwy::SetSupportedTargetsForTest(0);
    require(same, fmt::format("{} agrees with the plain scanner", hwy::TargetName(set)));
  }
  return !expected.stopped_at && !expected.cells.empty();
}

}  // namespace

Target scanner_target() {
  return {"scanner",
          check_scanner,
          {"0100001000000a,b\nc,d\n",
           "0200002000100\"a\",\"b \"\"c\"\"\",\"d,e\"\r\n1,2,3\r\n\"f\r\ng\",,\r\n",
           "01000010001g0\"a\",\"b\"\"\"\r\n \"c\" ,d\"e\r\n\r\n,\r\n\"\",\"\"\r\n",
           "0100001000a49\"a\",b\r\nc,\"d\"\r\ne,f\r\n", "1111101100200a;b;\nc;d\ne;f;;;\n;;\n",
           "2000010000300a\r\rb\r\"\"\r", "4100001000000 a  \"b c\"\n\td\te \n",
           "3500003120Z4Z0|1|2|3|4|5|6|7|8\n0|1|2|3|4|5|6|7|8\n"},
          {"\r\n", "\"\"", "\",\"", "\"\n\"", ",,,,,,,,", "\n\n\n\n", "a,b\n",
           "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"}};
}

}  // namespace leakbound::fuzz
