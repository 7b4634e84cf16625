#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/host/host.h"
#include "app/host/input.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/record.h"
#include "app/results/shared_records.h"
#include "audit/estimate_table.h"
#include "base/text.h"
#include "base/wording.h"
#include "leakbound/error.h"
#include "leakbound/estimate.h"
#include "model/columns.h"
#include "present/summary/summary.h"
#include "store/codebook.h"
#include "store/table_for.h"
#include "table/read/open_table.h"

namespace leakbound::app {
namespace {

struct Estimated {
  Estimate estimate;
  Codebook book;
  double confidence = 0;
  /// Absent when no table was asked for. It holds no path when the table stayed in memory.
  std::optional<std::optional<std::string>> output{};
};

constexpr std::size_t kMostShown = 40;

constexpr std::size_t kWidestValue = 40;

bool is_identified(const Estimate& result) {
  return std::ranges::all_of(result.frequencies, &Frequency::identified);
}

std::vector<std::string> frequency_table(const Host& host, const Estimate& result,
                                         double confidence) {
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
    lines.push_back(
        host.spell(compose("and {} rarer; {} and {} give them all",
                           result.frequencies.size() - shown.size(), option("o"), option("json"))));
  }
  return lines;
}

std::string describe_estimate(const Host& host, const Estimated& estimated) {
  const Estimate& result = estimated.estimate;
  const auto open = std::ranges::count(result.frequencies, false, &Frequency::identified);
  std::string headline = fmt::format("Estimated the frequencies of {} from {}.",
                                     listed(result.columns), counted(result.rows, "released row"));
  if (open > 0) {
    headline += fmt::format(" {} of the {} cannot be identified.", open, result.frequencies.size());
  }
  Summary summary(headline);
  summary.add("Shares", frequency_table(host, result, estimated.confidence));
  if (open > 0) {
    summary.note(fmt::format(
        "The kernel has rank {} for {}, so different tables give the same outputs, however many "
        "rows there are. Every share in an identified range fits equally well.",
        result.rank, counted(result.inputs, "input")));
  }
  if (estimated.book.inputs != estimated.book.useful) {
    summary.note("The mechanism reads the secret, and nothing is assumed of how that is spread.");
  }
  summary.note(
      "The intervals are for the table that was released. If that is a sample, its own sampling "
      "error comes on top.");
  return summary.str();
}

std::vector<Message> estimate_warnings(const Estimated& estimated) {
  std::vector<Message> warnings;
  if (estimated.book.depends_on_table) {
    warnings.push_back(message(
        "estimate-depends-on-table",
        "the mechanism reads the secret, so P(U|Y) depends on the table, and the frequencies "
        "cannot be identified from the release alone. These figures hold only if the secret is "
        "spread within each value as it was in the design's table; {} with {} assumes nothing",
        option("mechanism"), option("any-table")));
  }
  if (!estimated.estimate.fits) {
    warnings.push_back(message(
        "outputs-do-not-fit",
        "no table is likely to give these outputs, so the figures are not to be trusted; check "
        "that this codebook's mechanism made the file, and that no rows were removed by output"));
  }
  if (estimated.estimate.unseen_rows > 0) {
    warnings.push_back(message("unseen-outputs", "left out {} whose output the codebook lacks",
                               counted(estimated.estimate.unseen_rows, "row")));
  }
  return warnings;
}

Record<Estimated> estimate_record() {
  constexpr auto kEstimate = &Estimated::estimate;
  return Record<Estimated>("EstimateFields",
                           "The true values' frequencies, recovered from a release.")
      .field("columns", kAt<kEstimate, &Estimate::columns>,
             "The columns whose true values were counted.")
      .field("rows", kAt<kEstimate, &Estimate::rows>,
             "How many released rows the estimate rests on.")
      .field("unseen_rows", kAt<kEstimate, &Estimate::unseen_rows>,
             "How many rows were left out because the codebook lacks their output.")
      .field("confidence", &Estimated::confidence,
             "The chance with which each interval is meant to cover its true share.")
      .field(
          "identified",
          [](const Estimated& it) {
            return is_identified(it.estimate) && !it.book.depends_on_table;
          },
          "Whether the release alone determines every share, apart from sampling noise.")
      .field("depends_on_table", kAt<&Estimated::book, &Codebook::depends_on_table>,
             "Whether the figures assume that each value's mix of secrets is as in the design's "
             "table.")
      .field("inputs", kAt<kEstimate, &Estimate::inputs>,
             "How many of the mechanism's inputs are tied to some released row.")
      .field("rank", kAt<kEstimate, &Estimate::rank>,
             "The rank of the kernel on those inputs; if it is less, different tables look alike.")
      .field("fits", kAt<kEstimate, &Estimate::fits>,
             "False when no table is likely to give these outputs, as with a wrong codebook.")
      .object("frequencies", kAt<kEstimate, &Estimate::frequencies>,
              Record<Frequency>("Frequency", "The estimated share of one value.")
                  .field("value", &Frequency::value,
                         "The true value, with a cell for each counted column.")
                  .field("share", &Frequency::share,
                         "Its estimated share of the rows; if it is not identified, just one point "
                         "of its range.")
                  .field("lower", &Frequency::lower,
                         "The lower end of the share's confidence interval.")
                  .field("upper", &Frequency::upper,
                         "The upper end of the share's confidence interval.")
                  .field("identified", &Frequency::identified,
                         "Whether the frequencies of the outputs determine this share.")
                  .field("range_lowest", &Frequency::range_lowest,
                         "The least share that fits the outputs as well as any; if identified, the "
                         "estimate.")
                  .field("range_highest", &Frequency::range_highest,
                         "The greatest share that fits the outputs as well as any; if identified, "
                         "the estimate."),
              "The estimate for each true value, in byte order of the values.")
      .sometimes(
          &Estimated::output,
          Record<std::optional<std::string>>("", "").nullable(
              "output", std::identity(),
              "The path that the frequencies were written to, if they were written to a file."));
}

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
