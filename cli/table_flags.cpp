#include "table_flags.h"

#include <string>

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

}  // namespace leakbound::cli
