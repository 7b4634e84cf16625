#include "table/csv/requote.h"

#include <algorithm>
#include <utility>

#include "io/transcode.h"
#include "table/csv/csv_row.h"
#include "table/csv/dialect.h"

namespace leakbound {
namespace {

constexpr std::size_t kRequotedBytes = std::size_t{64} << 10U;

/// Inside quotes, a backslash makes the next quote or backslash plain.
class BackslashQuotes {
 public:
  void add(char c, std::string& text) {
    if (std::exchange(is_escaped_, false)) {
      if (c != '\\') {
        text += c == '"' ? '"' : '\\';
      }
    } else if (is_quoted_ && c == '\\') {
      is_escaped_ = true;
      return;
    } else if (c == '"') {
      is_quoted_ = !is_quoted_ && starts_cell_;
    }
    starts_cell_ = is_line_end(c) || kUsualSeparators.find(c) != std::string_view::npos ||
                   kRareSeparators.find(c) != std::string_view::npos;
    text += c;
  }
  void finish(std::string& /*text*/) {}

 private:
  bool is_quoted_ = false;
  bool is_escaped_ = false;
  bool starts_cell_ = true;
};

/// Only a quote at the start of a cell would be misread, so only such a cell is put in quotes.
class PlainQuotes {
 public:
  explicit PlainQuotes(char separator) : separator_(separator) {}

  void add(char c, std::string& text) {
    if (c == separator_ || is_line_end(c) || (separator_ == ' ' && c == '\t')) {
      finish(text);
    } else if (c == '"' && (is_quoted_ || !has_begun_)) {
      text += is_quoted_ ? "\"" : "\"\"";
      is_quoted_ = true;
    } else {
      has_begun_ = has_begun_ || (c != ' ' && c != '\t');
    }
    text += c;
  }
  void finish(std::string& text) {
    text += is_quoted_ ? "\"" : "";
    is_quoted_ = has_begun_ = false;
  }

 private:
  char separator_;
  bool has_begun_ = false;
  bool is_quoted_ = false;
};

template <typename Quotes>
InputFile rewritten(const InputFile& file, Quotes quotes, const Spool::Check& check) {
  Spool spool(file.path(), check);
  const std::size_t start =
      file.text_at(0, kByteOrderMark.size()) == kByteOrderMark ? kByteOrderMark.size() : 0;
  std::string text;
  for (std::uint64_t offset = start; offset < file.size(); offset += kRequotedBytes) {
    for (const char c : file.text_at(offset, kRequotedBytes)) {
      quotes.add(c, text);
    }
    spool.write(std::exchange(text, {}));
  }
  quotes.finish(text);
  spool.write(text);
  return std::move(spool).finish();
}

}  // namespace

InputFile requote(const InputFile& file, const Table& table, const Spool::Check& check) {
  if (table.quote == Quoting::kBackslash) {
    return rewritten(file, BackslashQuotes(), check);
  }
  std::string top = file.text_at(0, kRequotedBytes) + '\n';
  top.erase(0, top.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  std::ranges::replace(top, '"', '\'');
  return rewritten(file, PlainQuotes(detect_dialect(top, table).separator), check);
}

}  // namespace leakbound
