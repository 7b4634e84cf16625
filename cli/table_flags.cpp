#include "table_flags.h"

#include <string>

#include "table/columns.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kMostThreads = 1024;

std::optional<char> read_separator(const Arguments& arguments) {
  const auto text = arguments.text("--sep");
  if (!text) {
    return std::nullopt;
  }
  if (*text == "tab" || *text == "\\t") {
    return '\t';
  }
  if (text->size() != 1) {
    arguments.refuse("--sep", "it must be one ASCII character, or tab");
  }
  return text->front();
}

}  // namespace

FlagGroup table_flags() {
  return {"Reading the table",
          {{"TABLE", "FILE", "A CSV file"},
           {"--sep", "CHAR", "The separator, or tab; detected by default"},
           {"--no-header", "", "The first line is data; the columns are named 1, 2 and so on"},
           {"--weight", "COL", "The column that says how often each row occurs"},
           {"--threads", "N", "All cores by default; no result depends on it"}}};
}

Table read_table_flags(const Arguments& arguments) {
  const std::size_t threads = arguments.whole("--threads").value_or(0);
  if (threads > kMostThreads) {
    arguments.refuse("--threads", "it must be at most " + std::to_string(kMostThreads));
  }
  return {.path = arguments.required("TABLE"),
          .separator = read_separator(arguments),
          .header = !arguments.has("--no-header"),
          .weight = arguments.text("--weight"),
          .threads = static_cast<unsigned>(threads)};
}

std::vector<std::string> table_warnings(const Table& table, std::vector<std::string> others) {
  if (!table.weight && has_column(read_layout(table).columns, "count")) {
    others.insert(others.begin(),
                  "each line was taken as one row, though the table has a column 'count'. If it is "
                  "a table of counts, these figures are wrong: give --weight count");
  }
  return others;
}

}  // namespace leakbound::cli
