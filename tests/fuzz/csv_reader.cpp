// The whole reader, with its guesses. A file gives the same counts or the same error whatever the
// scanner, the chunks, the threads, the compression and the form of Unicode.

#include <utf8proc.h>

#include <algorithm>

#include "base/text.h"
#include "fuzz/target.h"
#include "io/compression.h"
#include "io/file_kind.h"
#include "io/transcode.h"
#include "table/count/tally.h"

namespace leakbound::fuzz {
namespace {

constexpr std::string_view kName = "table.csv";
constexpr std::string_view kRefused = "refused: ";

struct Case {
  Table table;
  /// The columns to count, by position. Those beyond the last wrap round.
  std::vector<std::size_t> positions;
  bool weighted = false;
  ReadSettings plain{.vectorised = false};
  ReadSettings varied;
  Compression compression = Compression::kNone;
  std::string text;
};

Table choose_table(Choices& choices) {
  Table table;
  table.threads = 1;
  table.separator = choices.one_of<std::optional<char>>({{}, ',', {}, ';', {}, '\t', {}, ' '});
  table.header = !choices.flag();
  table.exact_text = choices.flag();
  table.spellings = table.numbers = choices.one_of({Lookalikes::kKeep, Lookalikes::kRefuse});
  table.keep_empty_rows = choices.one_of<std::optional<bool>>({{}, true, {}, false});
  table.skip_lines = choices.one_of<std::optional<std::size_t>>({{}, 0, {}, 1, {}, 3});
  table.skip_after_header = choices.one_of<std::size_t>({0, 1, 0, 0, 0, 0, 0, 2});
  table.skip_last = choices.one_of<std::size_t>({0, 1, 0, 0, 0, 0, 0, 2});
  return table;
}

Case choose_case(std::string_view input) {
  Choices choices(input);
  Case c;
  c.table = choose_table(choices);
  const std::size_t first = choices.below(8);
  for (std::size_t left = 1 + choices.below(4); left > 0; --left) {
    c.positions.push_back(first + c.positions.size());
  }
  c.weighted = choices.flag();
  if (const std::size_t limit = choices.below(256); limit > 200) {
    c.plain.max_row_bytes = c.varied.max_row_bytes = limit - 200;
  }
  c.varied.chunk_bytes = 1 + choices.below(256);
  c.compression = choices.one_of({Compression::kNone, Compression::kGzip, Compression::kZstd,
                                  Compression::kNone, Compression::kNone, Compression::kNone});
  c.text = choices.rest();
  c.plain.chunk_bytes = c.text.size() + 1;
  return c;
}

std::string count_with(const Case& c, Table table, const ReadSettings& settings) {
  const Columns names = OpenTable(table, settings).layout().columns;
  Columns columns;
  for (std::size_t i = 0; i < std::min(c.positions.size(), names.size()); ++i) {
    columns.push_back(names[c.positions[i] % names.size()]);
  }
  if (c.weighted && columns.size() > 1) {
    table.weight = columns.back();
    columns.pop_back();
  }
  const OpenTable file(table, settings);
  std::string result = listing(Tally(file, columns).count_all());
  require(is_utf8(result), "what is counted is UTF-8");
  const TableLayout layout = with_findings(file.layout(), file.findings());
  for (const auto* remarks : {&layout.notes, &layout.warnings}) {
    for (const std::string& remark : *remarks) {
      require(printable(remark) == remark, "a remark is printable");
      const bool is_about_bytes = remark.starts_with("compressed") || remark.starts_with("read as");
      result += is_about_bytes ? "" : '\n' + remark;
    }
  }
  return result;
}

std::string outcome(const Case& c, std::string_view bytes, const ReadSettings& settings,
                    unsigned threads = 1) {
  Table table = c.table;
  table.internal = {};  // Or it would remember the last file.
  table.path = scratch_file(kName, bytes);
  table.threads = threads;
  try {
    return count_with(c, table, settings);
  } catch (const InputError& error) {
    check_message(error);
    return std::string(kRefused) + error.what();
  }
}

std::string utf16(std::string_view text) {
  std::string bytes = "\xff\xfe";
  const auto add = [&](int unit) {
    bytes.append({static_cast<char>(unit % 256), static_cast<char>(unit / 256)});
  };
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    text.remove_prefix(static_cast<std::size_t>(utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code)));
    if (code > 0xffff) {
      add(0xd800 + (code - 0x10000) / 0x400);
    }
    add(code > 0xffff ? 0xdc00 + code % 0x400 : code);
  }
  return bytes;
}

/// As two members or frames, which is what joining two compressed files gives.
std::string packed(std::string_view text, Compression compression) {
  const std::size_t half = text.size() / 2;
  return Compressor::make(compression)->pack(text.substr(0, half), true) +
         Compressor::make(compression)->pack(text.substr(half), true);
}

bool check_reader(std::string_view input) {
  const Case c = choose_case(input);
  const std::string expected = outcome(c, c.text, c.plain);
  require_equal(outcome(c, c.text, c.varied), expected, "small chunks and vectors change nothing");

  const bool is_text = compression_of_data(c.text) == Compression::kNone &&
                       !why_not_text(c.text, false) && !why_not_text(c.text, true);
  if (is_text && c.compression != Compression::kNone) {
    require_equal(outcome(c, packed(c.text, c.compression), c.varied), expected,
                  "compression changes nothing");
  } else if (is_text && c.varied.chunk_bytes % 4 == 0 && is_utf8(c.text) &&
             c.text.find('\0') == std::string::npos && !encoding_of_data(c.text)) {
    require_equal(outcome(c, utf16(c.text), c.varied), expected, "UTF-16 changes nothing");
  }
  return !expected.starts_with(kRefused);
}

bool check_threads(std::string_view input) {
  const Case c = choose_case(input);
  const std::string expected = outcome(c, c.text, c.plain);
  const auto threads = static_cast<unsigned>(2 + input.size() % 2);
  require_equal(outcome(c, c.text, c.varied, threads), expected, "threads change nothing");
  return !expected.starts_with(kRefused);
}

std::vector<std::string> seeds() {
  const std::string titled =
      "Staff list,,\n# by year\n\nyear,job,pay\n2020,a,1\n2021,a,2\n2020,b,3\n2021,b,4\n"
      "2020,a,5\n2021,b,6\n,,\nTotal,,21\nSource: us,,\n";
  const std::string people = "name,job\nann,cook\nbob,\"smith, \"\"senior\"\"\"\r\ncy,\"a\nb\"\n";
  return {"00000000010030" + people,
          "00010000010071" + people,
          "101001000100a2" + people,
          "000000000100A0" + packed(people, Compression::kGzip),
          "000000000100A0" + packed(people, Compression::kZstd),
          "00000000010090" + utf16("a\tb\n\u00e9\t\U0001f600\n"),
          "00000000010050a;b\ncaf\xe9;x\n",
          "00000000021030\xef\xbb\xbfsep=;\nx;y;n\na;b;1,5\na;c;1.234,5\n",
          "00000000011070x,n\na,1.5e-3\nb,\"1,234.5\"\na,0\nb,1e-39",
          "00000000020030" + titled,
          "00000011010070a|b|\nkg|m|\n1|2|\n3|4|\n5|6|\n7|8|\nnote\n",
          "01000000020030 1  a  x\n 2  b  y\n 3 \"c d\" z\n",
          "00011000000030word\nCafe\u0301\n\n\u00a0b\n1\n01\n"};
}

std::vector<std::string_view> words() {
  return {"\r\n",   "\"\"", "\",\"", "\"\n\"", "sep=",   "\xef\xbb\xbf", "\xff\xfe", "\u00e9",
          "\u200b", "NA",   "1.0",   "1,000",  "Total,", "a,b\n",        "\n\n",     "# "};
}

}  // namespace

Target reader_target() { return {"reader", check_reader, seeds(), words()}; }
Target threads_target() { return {"threads", check_threads, seeds(), words()}; }

}  // namespace leakbound::fuzz
