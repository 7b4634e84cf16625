
#include <fmt/core.h>

#include <algorithm>

#include "audit/estimate_table.h"
#include "base/text.h"
#include "command.h"
#include "estimate_result.h"
#include "leakbound/error.h"
#include "leakbound/estimate.h"
#include "model/columns.h"
#include "outputs.h"
#include "store/codebook_table.h"
#include "store/table_for.h"
#include "table/read/open_table.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

Codebook read_book(const Arguments& arguments) {
  arguments.exclude("--codebook", "--mechanism");
  if (const auto path = arguments.text("--codebook")) {
    if (arguments.has("--any-table")) {
      throw InputError("--any-table needs --mechanism, since a codebook averages over the secret");
    }
    return read_codebook_table(arguments.host().open_side_table({.path = *path}));
  }
  if (!arguments.has("--mechanism")) {
    throw InputError("--codebook is required, or else --mechanism");
  }
  const MechanismFile file = arguments.host().read_mechanism(arguments.required("--mechanism"));
  // With hidden access the kernel is all that an estimate needs.
  const bool averages = has_columns(file.spec.reads, file.spec.secret) && file.counts &&
                        !arguments.has("--any-table");
  return averages ? codebook_of(Mechanism::certify(*file.counts, file.spec))
                  : codebook_of(file.spec);
}

/// The shared readers of flags know the table as TABLE, and a codebook only as an output.
Arguments as_for_a_table(const Arguments& arguments) {
  Arguments renamed = arguments;
  renamed.add("TABLE", {arguments.required("RELEASED")});
  if (arguments.has("--codebook")) {
    renamed.add("--mechanism", arguments.all("--codebook"));
    renamed.add("--codebook", {});
  }
  return renamed;
}

/// A release of counts lists each output once, and ends in the column that the table's weight had.
void refuse_unweighted_counts(const Table& table, const Counts& outputs, const Codebook& book) {
  if (table.weight || outputs.total() != Weight(outputs.size())) {
    return;
  }
  const OpenTable file(table);
  const std::string& last = file.layout().columns.back();
  const auto is_last = [&](const std::string& name) { return file.same_column(name, last); };
  const auto is_whole = [](const auto& entry) {
    const std::string& cell = entry.first.front();
    return !cell.empty() && cell.find_first_not_of("0123456789") == std::string::npos;
  };
  if (std::ranges::none_of(union_of({outputs.columns(), book.useful}), is_last) &&
      std::ranges::all_of(count(table, {last}), is_whole)) {
    file.refuse(fmt::format(
        "looks like counts: no output repeats, and the column {} holds whole numbers. Give "
        "--weight {}, or remove that column if it is something else",
        in_quotes(last), printable(last)));
  }
}

Columns as_the_codebook_spells(Columns names, const OpenTable& file, const Codebook& book) {
  for (const std::string& known : union_of({book.keep, book.useful})) {
    std::ranges::replace_if(
        names, [&](const std::string& name) { return file.same_column(name, known); }, known);
  }
  return names;
}

ExitStatus run(const Arguments& given) {
  const Arguments arguments = as_for_a_table(given);
  Table table = read_table_flags(arguments);
  EstimateOptions options{.columns = arguments.columns("--columns"),
                          .skip_unseen = arguments.has("--skip-unseen")};
  options.confidence = arguments.number("--confidence").value_or(options.confidence);
  check_outputs(arguments);
  const Codebook book = read_book(given);
  table = table_for(table, book);

  const Columns columns = union_of({book.keep, book.columns});
  // This is the name that a release of counts gives them.
  const bool has_counts = !table.weight && !has_column(union_of({columns, book.useful}), "count") &&
                          OpenTable(table).has({"count"});
  if (has_counts) {
    table.weight = "count";
  }
  options.columns = as_the_codebook_spells(options.columns, OpenTable(table), book);
  const Counts outputs = count(table, columns);
  refuse_unweighted_counts(table, outputs, book);
  const Estimate result = estimate(outputs, book, options);

  std::vector<std::string> warnings = estimate_warnings(result, book);
  if (has_counts) {
    warnings.emplace_back("took the column 'count' for how often each row occurs");
  }
  warnings = table_warnings(table, warnings);
  JsonObject json = estimate_fields(result, book, options.confidence);
  if (const auto path = arguments.text("--output")) {
    arguments.host().commit({arguments.host().stage_table(*path, estimate_table(result))});
    add_output_field(json, arguments);
  }
  print_result(arguments, json, describe_estimate(result, book, options.confidence), warnings);
  return ExitStatus::kDone;
}

}  // namespace

Command estimate_command() {
  FlagGroup reading = table_flags();
  for (Flag& flag : reading.flags) {
    if (flag.name == "TABLE") {
      flag = {"RELEASED", "FILE", "A released file, of rows or of counts"};
    }
  }
  return {
      "estimate",
      "Recover the true values' frequencies from a released file, with intervals",
      {{"Options",
        {{"--codebook", "FILE", "The codebook of the mechanism that made the file"},
         {"--mechanism", "FILE", "That mechanism itself, in place of the codebook"},
         {"--columns", "COLS", "The kept or useful columns to count; by default the useful", true},
         {"--confidence", "P", "Of each interval (default 0.95)"},
         {"--any-table", "", "With observed access: assume nothing of how the secret is spread"},
         {"--skip-unseen", "", "Leave out the rows whose output the codebook lacks"},
         output_flag("FILE", "Write the frequencies as a table too"),
         json_flag()}},
       reading},
      {"leakbound release examples/staff.csv --secret sex --useful job --epsilon 0.5 -o "
       "released.csv --codebook codebook.csv",
       "leakbound estimate released.csv --codebook codebook.csv"},
      run};
}

}  // namespace leakbound::cli
