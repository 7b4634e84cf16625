#include "app/results/outcome.h"

namespace leakbound::app {
namespace {

struct ReadTable {
  std::filesystem::path path;
  TableLayout layout;
};

using Messages = std::vector<Message>;

Record<std::vector<ReadTable>> detection_record() {
  constexpr auto kLayout = &ReadTable::layout;
  const auto detected =
      Record<ReadTable>("Detected", "What was guessed about a file's layout.")
          .field("path", &ReadTable::path, "The file that was read.")
          .field(
              "separator", [](const ReadTable& it) { return std::string(1, it.layout.separator); },
              "The character between its cells.")
          .field("encoding", kAt<kLayout, &TableLayout::encoding>,
                 "Its character encoding, such as UTF-8.")
          .field(
              "compression",
              [](const ReadTable& it) {
                return it.layout.compression.empty() ? "none" : it.layout.compression;
              },
              "Its compression: gzip, zstd or none.")
          .field("skipped_lines", kAt<kLayout, &TableLayout::skipped_lines>,
                 "How many lines above the table were skipped.")
          .field("empty_rows", kAt<kLayout, &TableLayout::empty_rows>,
                 "How many rows of nothing but separators were skipped.")
          .field("notes", kAt<kLayout, &TableLayout::remarks, &Remarks::notes>,
                 "Each guess that was made, with the option that overrules it.");
  using Tables = std::vector<ReadTable>;
  return Record<Tables>("TablesRead", "How the tables were read.")
      .sometimes([](const Tables& tables) { return tables.empty() ? nullptr : &tables; },
                 Record<Tables>("", "").object(
                     "detected", std::identity(), detected,
                     "The files whose layout had to be guessed; absent if there were none."));
}

Record<Messages> warning_record() {
  return Record<Messages>("Warned", "What may have been misread, or may undo the guarantee.")
      .field("warnings", std::identity(),
             "Each warning as a sentence; the command prints them to standard error too.");
}

}  // namespace

std::vector<std::shared_ptr<const Schema>> closing_schemas() {
  return {detection_record().schema(), warning_record().schema()};
}

Outcome conclude(const Host& host, Json fields, std::string summary,
                 std::vector<Message> warnings) {
  std::vector<ReadTable> detected;
  Messages all;
  for (auto& [path, layout] : layouts_read(host.cache())) {
    for (const Message& doubt : layout.remarks.warnings) {
      all.push_back(compose("{}: {}", input_name(path), doubt));
    }
    std::optional<Message> guesses;
    for (const Message& guess : layout.remarks.notes) {
      guesses = guesses ? compose("{}; {}", *guesses, guess) : guess;
    }
    if (guesses) {
      host.console().note(compose("{}: {}", input_name(path), *guesses));
      detected.push_back({path, std::move(layout)});
    }
  }
  std::ranges::move(warnings, std::back_inserter(all));
  const Spelling spelling = host.console().spelling();
  detection_record().write(detected, spelling, fields);
  warning_record().write(all, spelling, fields);
  return {.summary = std::move(summary),
          .json = json_line(fields),
          .warnings = spell_each(all, spelling),
          .warnings_as_data = std::move(all)};
}

}  // namespace leakbound::app
