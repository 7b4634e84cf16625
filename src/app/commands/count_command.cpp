#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/host/input.h"
#include "app/options/coding_options.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "model/columns.h"
#include "present/summary/sentences.h"
#include "present/summary/summary.h"
#include "table/count/count_for_bins.h"

namespace leakbound::app {
namespace {

/// Empty when the cells stand as they were.
std::string describe_categories(const Host& host, const Counts& cells, const Coding& coding) {
  if (coding.empty()) {
    return "";
  }
  std::string text = "\n";
  for (const std::string& line : describe_coding(coding)) {
    text += "  " + line + '\n';
  }
  text += '\n';
  for (const Message& sentence : describe_missing(cells, coding)) {
    text += "- " + host.spell(sentence) + '\n';
  }
  return text +
         "- A mechanism designed on these counts knows only these categories, and protects a "
         "secret only as coded. To release the original rows, count them as they stand and give "
         "these options to design.\n";
}

struct Counted {
  Counts counts;
  Coding coding;
  /// The name of the column of counts.
  std::string weight;
  std::optional<std::string> output;
};

std::map<std::string, Cells> edges_of(const Counted& counted) {
  std::map<std::string, Cells> edges;
  for (const auto& [column, coding] : counted.coding) {
    if (!coding.kind.empty()) {
      edges[column] = coding.edges;
    }
  }
  return edges;
}

/// A total of whole rows can be too large for a double to hold exactly.
Json total_of(const Counted& counted) {
  const Weight& total = counted.counts.total();
  return total.count() ? Json(*total.count()) : number_as_json(total.to_double());
}

Record<Counted> count_record() {
  return Record<Counted>("CountFields", "How often each combination of some columns occurs.")
      .field("columns", kAt<&Counted::counts, &Counts::columns>, "The columns that were counted.")
      .field("weight", &Counted::weight, "The name of the column of counts.")
      .field(
          "combinations", [](const Counted& it) { return it.counts.size(); },
          "How many different combinations occur, each of which is a row of the output.")
      .field("total", total_of, "The sum of the counts: the number of rows, or their total weight.")
      .field("edges", edges_of, "For each binned column, the values at which its bins are cut.")
      .nullable("output", &Counted::output, kOutputHelp);
}

Options<CountRequest> count_rows() {
  return {"Options",
          {{{"columns", takes::columns(), "The columns to count, comma-separated"},
            into<&CountRequest::columns>},
           {output_option("Where to write those columns and count"), into<&CountRequest::output>},
           {partition_option(), into<&CountRequest::partition_by>}}};
}

Outcome run_count(const Arguments& arguments, Host& host) {
  CountRequest request{.table = read_table(arguments)};
  arguments.require("columns");
  arguments.require("output");
  count_rows().read(arguments, request);
  request.coding = rules_for(read_coding(arguments), request.columns, {});
  return run(request, host).outcome;
}

}  // namespace

Result<Counts> run(const CountRequest& request, Host& host) {
  const Table table = host.open_table(told_of(request.table, request.coding));
  validate_rules(request.coding, request.columns);
  FilePlan(host)
      .reads(table.path)
      .writes(request.output, OutputKind::kTable, request.partition_by)
      .check();

  Counted made{count_for_bins(OpenTable(table), request.columns, request.coding),
               {},
               unused_name("count", request.columns),
               written_path(host, request.output)};
  made.coding = fit_coding(made.counts, request.coding);
  const std::string categories = describe_categories(host, made.counts, made.coding);
  std::vector<Message> warnings = table_warnings(table);
  append(warnings, warn_of_missing_codes(made.counts, made.coding));
  if (!made.coding.empty()) {
    made.counts = recode(made.counts, made.coding);
  }
  host.commit({host.stage_table(request.output, counts_table(made.counts))});

  const std::string summary = host.spell(
      compose("Counted {} in {}{} as a table with {}. It is as private as the rows were.\n{}",
              rows_or_weight(made.counts.total()), counted(made.counts.size(), "combination"),
              made.output ? ", and wrote them to " + in_quotes(*made.output) + ".\nUse that file"
                          : ".\nUse the result",
              option("weight", made.weight), categories));
  Outcome outcome = conclude(host, fields_of(host, count_record(), made), summary, warnings);
  return {std::move(made.counts), std::move(outcome)};
}

Command count_command() {
  return {"count",
          "Count the combinations of some columns, to stand in for a large table",
          {count_rows().group(), coding_options(), table_options()},
          {"leakbound count examples/staff.csv --columns sex,job -o counts.csv",
           "leakbound inspect counts.csv --weight count --secret sex --useful job"},
          run_count,
          [] { return count_record().schema(); }};
}

}  // namespace leakbound::app
