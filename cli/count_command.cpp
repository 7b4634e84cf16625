#include <fmt/core.h>

#include "base/text.h"
#include "command.h"
#include "outputs.h"
#include "table/columns.h"
#include "table_flags.h"
#include "wording.h"

namespace leakbound::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const Table table = read_table_flags(arguments);
  const Columns columns = arguments.required_columns("--columns");
  const std::string output = arguments.required("--output");
  check_outputs(arguments);

  const Counts counts = count(table, columns);
  write_counts(counts, output);

  const std::string weight = unused_name("count", columns);
  const auto rows = counts.total().count();
  JsonObject json;
  json.texts("columns", columns)
      .text("weight", weight)
      .whole("combinations", counts.size())
      .raw("total", counts.total().to_string())
      .text("output", output);
  print_result(
      arguments, json,
      fmt::format(
          "Counted {} in {}, and wrote them to {}.\n"
          "Use that file as a table with --weight {}. It is as private as the rows were.\n",
          rows ? counted(*rows, "row") : "a weight of " + figure(counts.total().to_double()),
          counted(counts.size(), "combination"), in_quotes(output), weight),
      table_warnings(table));
  return ExitStatus::kDone;
}

}  // namespace

Command count_command() {
  return {"count",
          "Count the combinations of some columns, to stand in for a large table",
          {{"Options",
            {{"--columns", "COLS", "The columns to count, comma-separated", true},
             output_flag("FILE", "Where to write those columns and count, as CSV"),
             json_flag()}},
           table_flags()},
          {"leakbound count examples/staff.csv --columns sex,job -o counts.csv",
           "leakbound inspect counts.csv --weight count --secret sex --useful job"},
          run};
}

}  // namespace leakbound::cli
