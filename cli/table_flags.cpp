#include "table_flags.h"

#include <charconv>
#include <string>
#include <utility>

#include "base/text.h"
#include "host.h"
#include "leakbound/error.h"
#include "table/read/open_table.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kMostThreads = 1024;

std::map<std::size_t, std::string> read_renames(const Arguments& arguments) {
  std::map<std::size_t, std::string> names;
  for (const std::string& text : arguments.all("--rename")) {
    std::size_t position = 0;
    const char* const stop = std::from_chars(text.data(), text.data() + text.size(), position).ptr;
    const std::string rest(stop);
    if (position == 0 || !rest.starts_with('=') || rest.size() == 1 || !is_utf8(rest)) {
      throw InputError("--rename is " + in_quotes(text) +
                       "; it must be a column's number and its new name, as in 3=job");
    }
    if (!names.try_emplace(position, rest.substr(1)).second) {
      throw InputError("--rename is given twice for column " + std::to_string(position));
    }
  }
  return names;
}

Lookalikes read_lookalikes(const Arguments& arguments, const std::string& flag) {
  if (!arguments.has(flag)) {
    return Lookalikes::kRefuse;
  }
  // A merge is part of the coding, so that a mechanism remembers it.
  static_cast<void>(arguments.choice(flag, {"merge", "keep"}));
  return Lookalikes::kKeep;
}

/// The columns that other flags show to hold ids or quantities.
Columns read_not_categories(const Arguments& arguments) {
  Columns columns = arguments.all("--id");
  for (const char* flag : {"--bins", "--bin-width", "--quantiles"}) {
    for (const std::string& setting : arguments.all(flag)) {
      columns.push_back(setting.substr(0, setting.rfind('=')));
    }
  }
  return columns;
}

JsonObject layout_fields(const std::filesystem::path& path, const TableLayout& layout) {
  JsonObject json;
  json.text("path", path.native())
      .text("separator", std::string(1, layout.separator))
      .text("encoding", layout.encoding)
      .text("compression", layout.compression.empty() ? "none" : layout.compression)
      .whole("skipped_lines", layout.skipped_lines)
      .whole("empty_rows", layout.empty_rows)
      .texts("notes", layout.notes);
  return json;
}

std::string about(const std::filesystem::path& path, const std::string& remark) {
  return input_name(path) + ": " + remark;
}

}  // namespace

FlagGroup table_flags() {
  return {"Reading the table",
          {{"TABLE", "FILE",
            "CSV, also gzip or zstd; - is standard input. With pip's command: Parquet, Arrow IPC, "
            "xlsx"},
           {"--weight", "COL", "The column that says how often each row occurs"},
           {"--no-header", "", "The first row is data; the columns are named 1, 2 and so on"},
           {"--sep", "CHAR", "The separator, or tab, or space for runs of them; detected"},
           {"--encoding", "NAME", "Such as utf-16le or windows-1250; detected"},
           {"--sheet", "NAME", "For xlsx: the sheet, by name or number"},
           {"--skip", "N", "The number of lines above the table; detected"},
           {"--skip-after-header", "N", "Leave out rows of units or labels below the header"},
           {"--skip-last", "N", "Leave out lines of totals or notes below the table"},
           {"--empty-rows", "HOW", "skip (the default) or keep rows of nothing but separators"},
           {"--rename", "N=NAME", "Give column N another name", true},
           {"--spellings", "HOW", "merge or keep values that differ only in case or a full stop"},
           {"--numbers", "HOW", "merge or keep one number written in two ways, as 1 and 1.0"},
           {"--exact-text", "", "Keep the padding and the Unicode form of cells"},
           {"--weight-decimal", "MARK", "point or comma, in weights and survey weights; detected"},
           {"--threads", "N", "All cores by default; no result depends on it"}}};
}

unsigned read_threads(const Arguments& arguments) {
  const std::size_t threads = arguments.whole("--threads").value_or(0);
  if (threads > kMostThreads) {
    arguments.refuse("--threads", "it must be at most " + std::to_string(kMostThreads));
  }
  return static_cast<unsigned>(threads);
}

std::optional<char> read_separator(const Arguments& arguments, const std::string& flag) {
  const auto text = arguments.text(flag);
  if (!text) {
    return std::nullopt;
  }
  for (const char named : {',', ';', '\t', '|', ' '}) {
    if (*text == separator_name(named)) {
      return named;
    }
  }
  if (*text == "\\t") {
    return '\t';
  }
  if (text->size() != 1) {
    arguments.refuse(flag, "it must be one ASCII character, or tab, or space");
  }
  return text->front();
}

std::optional<char> read_decimal_mark(const Arguments& arguments, const std::string& flag) {
  const auto mark = arguments.text(flag);
  if (!mark) {
    return std::nullopt;
  }
  if (*mark != "point" && *mark != "." && *mark != "comma" && *mark != ",") {
    arguments.refuse(flag, "it must be point or comma");
  }
  return *mark == "point" || *mark == "." ? '.' : ',';
}

Table read_table_flags(const Arguments& arguments) {
  const unsigned threads = read_threads(arguments);
  Table table{.path = arguments.required("TABLE"),
              .separator = read_separator(arguments, "--sep"),
              .header = !arguments.has("--no-header"),
              .weight = arguments.text("--weight"),
              .threads = threads,
              .encoding = arguments.text("--encoding"),
              .skip_lines = arguments.whole("--skip"),
              .skip_after_header = arguments.whole("--skip-after-header").value_or(0),
              .skip_last = arguments.whole("--skip-last").value_or(0),
              .rename = read_renames(arguments),
              .exact_text = arguments.has("--exact-text"),
              .spellings = read_lookalikes(arguments, "--spellings"),
              .numbers = read_lookalikes(arguments, "--numbers"),
              .survey_weight = arguments.text("--survey-weight"),
              .not_categories = read_not_categories(arguments)};
  if (arguments.has("--empty-rows")) {
    table.keep_empty_rows = arguments.choice("--empty-rows", {"skip", "keep"}) == "keep";
  }
  table.decimal_mark = read_decimal_mark(arguments, "--weight-decimal");
  return arguments.host().open_table(std::move(table), arguments.text("--sheet"));
}

std::vector<std::string> table_warnings(const Table& table, std::vector<std::string> others) {
  if (!table.weight && OpenTable(table).has({"count"})) {
    others.insert(others.begin(),
                  "each line was taken as one row, though the table has a column 'count'. If it is "
                  "a table of counts, these figures are wrong: give --weight count");
  }
  return others;
}

void report_tables_read(const Host& host, JsonObject& json, std::vector<std::string>& warnings) {
  std::vector<JsonObject> detected;
  std::vector<std::string> doubts;
  for (const auto& [path, layout] : layouts_read(host.cache())) {
    std::string notes;
    for (const std::string& note : layout.notes) {
      notes += (notes.empty() ? "" : "; ") + note;
    }
    if (!notes.empty()) {
      host.note(about(path, notes));
      detected.push_back(layout_fields(path, layout));
    }
    for (const std::string& warning : layout.warnings) {
      doubts.push_back(about(path, warning));
    }
  }
  if (!detected.empty()) {
    json.objects("detected", detected);
  }
  warnings.insert(warnings.begin(), doubts.begin(), doubts.end());
}

}  // namespace leakbound::cli
