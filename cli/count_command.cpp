#include <fmt/core.h>

#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "coding_flags.h"
#include "command.h"
#include "model/columns.h"
#include "outputs.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

/// Empty when the cells stand as they were.
std::string describe_categories(const Counts& cells, const Coding& coding) {
  if (coding.empty()) {
    return "";
  }
  std::string text = "\n";
  for (const std::string& line : describe_coding(coding)) {
    text += "  " + line + '\n';
  }
  text += '\n';
  for (const std::string& sentence : spell_each(describe_missing(cells, coding))) {
    text += "- " + sentence + '\n';
  }
  return text +
         "- A mechanism designed on these counts knows only these categories, and protects a "
         "secret only as coded. To release the original rows, count them as they stand and give "
         "these "
         "flags to design.\n";
}

ExitStatus run(const Arguments& arguments) {
  Host& host = arguments.host();
  const Table table = read_table_flags(arguments);
  const Columns columns = arguments.required_columns("--columns");
  const std::string output = arguments.required("--output");
  const CodingRules rules = read_coding_flags(arguments, columns);
  validate_rules(rules, columns);
  check_outputs(arguments);

  const Counts cells = count(table, columns);
  const Coding coding = fit_coding(cells, rules);
  // Spares a copy, since a column of ids has as many combinations as rows.
  const auto coded = coding.empty() ? std::nullopt : std::optional(recode(cells, coding));
  const Counts& counts = coded ? *coded : cells;
  const std::vector<std::string> warnings = table_warnings(table);
  host.commit({host.stage_table(output, counts_table(counts))});

  const std::string weight = unused_name("count", columns);
  JsonObject edges;
  for (const auto& [column, column_coding] : coding) {
    if (!column_coding.kind.empty()) {
      edges.texts(column, column_coding.edges);
    }
  }
  JsonObject json;
  json.texts("columns", columns)
      .text("weight", weight)
      .whole("combinations", counts.size())
      .raw("total", counts.total().to_string())
      .object("edges", edges);
  add_output_field(json, arguments);
  const std::string destination =
      host.is_file(output) ? ", and wrote them to " + in_quotes(output) + ".\nUse that file"
                           : ".\nUse the result";
  print_result(
      arguments, json,
      fmt::format(
          "Counted {} in {}{} as a table with --weight {}. It is as private as the rows were.\n{}",
          rows_or_weight(counts.total()), counted(counts.size(), "combination"), destination,
          weight, describe_categories(cells, coding)),
      warnings);
  return ExitStatus::kDone;
}

}  // namespace

Command count_command() {
  return {"count",
          "Count the combinations of some columns, to stand in for a large table",
          {{"Options",
            {{"--columns", "COLS", "The columns to count, comma-separated", true},
             output_flag("FILE", "Where to write those columns and count"),
             partition_flag(),
             json_flag()}},
           coding_flags(),
           table_flags()},
          {"leakbound count examples/staff.csv --columns sex,job -o counts.csv",
           "leakbound inspect counts.csv --weight count --secret sex --useful job"},
          run};
}

}  // namespace leakbound::cli
