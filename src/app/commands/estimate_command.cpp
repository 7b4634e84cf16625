#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/estimate_result.h"
#include "app/commands/requests.h"
#include "app/commands/shared_options.h"
#include "app/host/input.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "audit/estimate_table.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "store/codebook_table.h"
#include "store/table_for.h"
#include "table/read/open_table.h"

namespace leakbound::app {
namespace {

Codebook read_book(Host& host, const EstimateRequest& request) {
  if (request.codebook) {
    if (request.any_table) {
      throw InputError(message("option-needs-another",
                               "{} needs {}, since a codebook averages over the secret",
                               option("any-table"), option("mechanism")));
    }
    return read_codebook_table(host.open_side_table({.path = *request.codebook}));
  }
  if (!request.mechanism) {
    throw InputError(message("option-required", "{} is required, or else {}", option("codebook"),
                             option("mechanism")));
  }
  const MechanismFile file = host.read_mechanism(*request.mechanism);
  // With hidden access the kernel is all that an estimate needs.
  if (!has_columns(file.spec.reads, file.spec.secret) || !file.counts || request.any_table) {
    return codebook_of(file.spec);
  }
  const Mechanism* held = host.held_mechanism(*request.mechanism);
  return codebook_of(held != nullptr ? *held : Mechanism::certify(*file.counts, file.spec));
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
    file.refuse(message("may-be-counts",
                        "looks like counts: no output repeats, and the column {} holds whole "
                        "numbers. Give {}, or remove that column if it is something else",
                        in_quotes(last), option("weight", printable(last))));
  }
}

Columns as_the_codebook_spells(Columns names, const OpenTable& file, const Codebook& book) {
  for (const std::string& known : union_of({book.keep, book.useful})) {
    std::ranges::replace_if(
        names, [&](const std::string& name) { return file.same_column(name, known); }, known);
  }
  return names;
}

Options<EstimateRequest> estimate_rows() {
  constexpr auto kOptions = &EstimateRequest::options;
  return {
      "Options",
      {{{"codebook", takes::table(), "The codebook of the mechanism that made the file"},
        into<&EstimateRequest::codebook>},
       {{"mechanism", takes::mechanism(), "That mechanism itself, in place of the codebook"},
        into<&EstimateRequest::mechanism>},
       {{"columns", takes::columns(), "The kept or useful columns to count; by default the useful"},
        into<kOptions, &EstimateOptions::columns>},
       {{"confidence", takes::number("P"), "Of each interval (default 0.95)"},
        into<kOptions, &EstimateOptions::confidence>},
       {{"any-table", takes::nothing(),
         "With observed access: assume nothing of how the secret is spread"},
        into<&EstimateRequest::any_table>},
       {{"skip-unseen", takes::nothing(), "Leave out the rows whose output the codebook lacks"},
        into<kOptions, &EstimateOptions::skip_unseen>},
       {output_option("Write the frequencies as a table too"), into<&EstimateRequest::output>}}};
}

Outcome run_estimate(const Arguments& arguments, Host& host) {
  EstimateRequest request{.released = read_table(arguments, "RELEASED")};
  estimate_rows().read(arguments, request);
  arguments.forbid_both("codebook", "mechanism");
  return run(request, host).outcome;
}

}  // namespace

Result<Estimate> run(const EstimateRequest& request, Host& host) {
  Table table = host.open_table(request.released);
  FilePlan(host)
      .reads(table.path)
      .reads(request.codebook)
      .reads(request.mechanism)
      .writes(request.output, OutputKind::kTable)
      .check();

  Estimated made{
      .estimate = {}, .book = read_book(host, request), .confidence = request.options.confidence};
  const Codebook& book = made.book;
  table = table_for(table, book);
  const Columns columns = union_of({book.keep, book.columns});
  // This is the name that a release of counts gives them.
  const bool has_counts = !table.weight && !has_column(union_of({columns, book.useful}), "count") &&
                          OpenTable(table).has({"count"});
  if (has_counts) {
    table.weight = "count";
  }
  EstimateOptions options = request.options;
  options.columns = as_the_codebook_spells(options.columns, OpenTable(table), book);
  const Counts outputs = count(table, columns);
  refuse_unweighted_counts(table, outputs, book);
  made.estimate = estimate(outputs, book, options);

  std::vector<Message> warnings = estimate_warnings(made);
  if (has_counts) {
    warnings.push_back(
        message("taken-as-counts", "took the column 'count' for how often each row occurs"));
  }
  warnings = table_warnings(table, warnings);
  if (request.output) {
    host.commit({host.stage_table(*request.output, estimate_table(made.estimate))});
    made.output.emplace(written_path(host, request.output));
  }
  Outcome outcome = conclude(host, fields_of(host, estimate_record(), made),
                             describe_estimate(host, made), warnings);
  return {std::move(made.estimate), std::move(outcome)};
}

Command estimate_command() {
  OptionGroup reading = table_options();
  reading.options.front() = {"RELEASED", takes::table(), "A released file, of rows or of counts"};
  return {"estimate",
          "Recover the true values' frequencies from a released file, with intervals",
          {estimate_rows().group(), reading},
          {"leakbound release examples/staff.csv --secret sex --useful job --epsilon 0.5 -o "
           "released.csv --codebook codebook.csv",
           "leakbound estimate released.csv --codebook codebook.csv"},
          run_estimate,
          [] { return estimate_record().schema(); }};
}

}  // namespace leakbound::app
