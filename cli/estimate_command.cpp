#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "audit/result_tables.h"
#include "audit/table_for.h"
#include "base/text.h"
#include "command.h"
#include "leakbound/error.h"
#include "leakbound/estimate.h"
#include "outputs.h"
#include "summary.h"
#include "summary/wording.h"
#include "table/columns.h"
#include "table/open_table.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kMostShown = 40;
constexpr std::size_t kWidestValue = 40;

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

bool is_identified(const Estimate& result) {
  return std::ranges::all_of(result.frequencies, &Frequency::identified);
}

std::vector<std::string> frequency_table(const Estimate& result, double confidence) {
  std::vector<Frequency> shown = result.frequencies;
  if (shown.size() > kMostShown) {
    std::ranges::stable_sort(shown, std::greater(), &Frequency::share);
    shown.resize(kMostShown);
  }
  std::size_t width = 0;
  for (const Frequency& frequency : shown) {
    width = std::max(width, std::min(listed(frequency.value).size(), kWidestValue));
  }
  // Rounding noise would otherwise show as ten decimals.
  const auto share = [](double value, Round direction) {
    constexpr double kSteps = 1e8;
    return percent(std::round(value * kSteps) / kSteps, direction);
  };
  const auto between = [&](double low, double high) {
    return share(low, Round::kDown) + " to " + share(high, Round::kUp);
  };
  const auto line = [&](const std::string& value, const std::string& estimate,
                        const std::string& interval, const std::string& range) {
    std::string text =
        fmt::format("{:<{}}  {:>8}  {:<20}{}", value, width, estimate, interval, range);
    return text.erase(text.find_last_not_of(' ') + 1);
  };
  std::vector lines{line("", "Estimate", fmt::format("{:.10g}% interval", 100 * confidence),
                         is_identified(result) ? "" : "Identified range")};
  for (const Frequency& f : shown) {
    lines.push_back(line(listed(f.value), f.identified ? share(f.share, Round::kNearest) : "-",
                         between(f.lower, f.upper),
                         f.identified ? "" : between(f.range_lowest, f.range_highest)));
  }
  if (shown.size() < result.frequencies.size()) {
    lines.push_back(fmt::format("and {} rarer; -o and --json give them all",
                                result.frequencies.size() - shown.size()));
  }
  return lines;
}

std::string summarise(const Estimate& result, const Codebook& book, double confidence) {
  const auto open = std::ranges::count(result.frequencies, false, &Frequency::identified);
  std::string headline = fmt::format("Estimated the frequencies of {} from {}.",
                                     listed(result.columns), counted(result.rows, "released row"));
  if (open > 0) {
    headline += fmt::format(" {} of the {} cannot be identified.", open, result.frequencies.size());
  }
  Summary summary(headline);
  summary.add("Shares", frequency_table(result, confidence));
  if (open > 0) {
    summary.note(fmt::format(
        "The kernel has rank {} for {}, so different tables give the same outputs, however many "
        "rows there are. Every share in an identified range fits equally well.",
        result.rank, counted(result.inputs, "input")));
  }
  if (book.inputs != book.useful) {
    summary.note("The mechanism reads the secret, and nothing is assumed of how that is spread.");
  }
  summary.note(
      "The intervals are for the table that was released. If that is a sample, its own sampling "
      "error comes on top.");
  return summary.str();
}

std::vector<std::string> warnings_of(const Estimate& result, const Codebook& book) {
  std::vector<std::string> warnings;
  if (book.depends_on_table) {
    warnings.emplace_back(
        "the mechanism reads the secret, so P(U|Y) depends on the table, and the frequencies "
        "cannot "
        "be identified from the release alone. These figures hold only if the secret is spread "
        "within each value as it was in the design's table; --mechanism with --any-table assumes "
        "nothing");
  }
  if (!result.fits) {
    warnings.emplace_back(
        "no table is likely to give these outputs, so the figures are not to be trusted; check "
        "that this codebook's mechanism made the file, and that no rows were removed by output");
  }
  if (result.unseen_rows > 0) {
    warnings.push_back(fmt::format("left out {} whose output the codebook lacks",
                                   counted(result.unseen_rows, "row")));
  }
  return warnings;
}

JsonObject json_of(const Estimate& result, const Codebook& book, double confidence) {
  std::vector<JsonObject> frequencies;
  for (const Frequency& f : result.frequencies) {
    frequencies.emplace_back()
        .texts("value", f.value)
        .number("share", f.share)
        .number("lower", f.lower)
        .number("upper", f.upper)
        .boolean("identified", f.identified)
        .number("range_lowest", f.range_lowest)
        .number("range_highest", f.range_highest);
  }
  JsonObject json;
  json.texts("columns", result.columns)
      .whole("rows", result.rows)
      .whole("unseen_rows", result.unseen_rows)
      .number("confidence", confidence)
      .boolean("identified", is_identified(result) && !book.depends_on_table)
      .boolean("depends_on_table", book.depends_on_table)
      .whole("inputs", result.inputs)
      .whole("rank", result.rank)
      .boolean("fits", result.fits)
      .objects("frequencies", frequencies);
  return json;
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
  if (const auto path = arguments.text("--output")) {
    arguments.host().commit({arguments.host().stage_table(*path, estimate_table(result))});
  }

  std::vector<std::string> warnings = warnings_of(result, book);
  if (has_counts) {
    warnings.emplace_back("took the column 'count' for how often each row occurs");
  }
  print_result(arguments, json_of(result, book, options.confidence),
               summarise(result, book, options.confidence), table_warnings(table, warnings));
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
