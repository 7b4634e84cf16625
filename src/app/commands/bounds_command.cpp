#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "app/results/summaries.h"
#include "base/text.h"
#include "base/wording.h"

namespace leakbound::app {
namespace {

std::vector<std::string> bound_kinds() {
  return {"lower", "upper", "approximation", "quantity", "condition"};
}

/// A bound is rounded away from what it bounds.
std::string shown_value(const PaperBound& row) {
  if (row.kind == BoundKind::kCondition) {
    return *row.value != 0 ? "holds" : "fails";
  }
  Round direction = Round::kNearest;
  if (row.kind == BoundKind::kLower || row.kind == BoundKind::kUpper) {
    direction = row.kind == BoundKind::kLower ? Round::kDown : Round::kUp;
  }
  return figure(*row.value, direction) + (row.unit.empty() ? "" : ' ' + row.unit);
}

template <typename Filter>
std::string section(const std::string& title, const std::vector<PaperBound>& rows, Filter belongs) {
  std::size_t width = 0;
  for (const PaperBound& row : rows) {
    width = belongs(row) ? std::max(width, row.name.size()) : width;
  }
  std::string text;
  for (const PaperBound& row : rows) {
    if (belongs(row)) {
      text += fmt::format("  {:<{}}  {:<15}{:<19}{} ({}, {})\n", row.name, width,
                          bound_kinds().at(static_cast<std::size_t>(row.kind)), shown_value(row),
                          row.about, row.paper, row.place);
    }
  }
  return text.empty() ? "" : '\n' + title + '\n' + text;
}

/// Many rows share a reason, which is given once.
std::string section_of_reasons(const std::vector<PaperBound>& rows) {
  std::vector<std::string> reasons;
  std::map<std::string, std::vector<std::string>> names;
  for (const PaperBound& row : rows) {
    if (!row.value) {
      if (!names.contains(row.reason)) {
        reasons.push_back(row.reason);
      }
      names[row.reason].push_back(row.name);
    }
  }
  std::string text = reasons.empty() ? "" : "\nThese do not apply:\n";
  for (const std::string& reason : reasons) {
    text += fmt::format("  {}\n    {}\n", fmt::join(names.at(reason), ", "), printable(reason));
  }
  return text;
}

std::string rows_as_text(std::vector<PaperBound> rows, bool show_all, const Spelling& spelling) {
  const std::size_t hidden =
      std::erase_if(rows, [&](const PaperBound& row) { return !show_all && !row.about_problem; });
  std::string text =
      section("On this problem's optimum:", rows,
              [](const PaperBound& row) { return row.about_optimum; }) +
      section(show_all ? "On the source, and on related problems:"
                       : "On its source, its criterion and its method:",
              rows, [](const PaperBound& row) { return row.value && !row.about_optimum; }) +
      section_of_reasons(rows);
  if (hidden > 0) {
    const Message hint =
        compose("{}{} shows {} about other problems.",
                rows.empty() ? "No result of the papers is about this problem. " : "",
                option("show-all"), counted(hidden, rows.empty() ? "row" : "more row"));
    text += '\n' + spell(hint, spelling) + '\n';
  }
  return text;
}

struct Bounded {
  Found found;
  std::vector<PaperBound> rows;
  Measurement measurement{};
};

Record<Bounded> bounds_record() {
  return Record<Bounded>("BoundsFields",
                         "What a design achieves, and the papers' results beside it.")
      .field(
          "holds", [](const Bounded& it) { return it.found.design.mechanism.certificate().holds; },
          kCertifiedHelp)
      .include(&Bounded::found, search_record())
      .include(&Bounded::measurement, measurement_record())
      .object(
          "bounds", &Bounded::rows,
          Record<PaperBound>("PaperBound", "One result of the papers, on this problem.")
              .field("name", &PaperBound::name, "A unique name for the result, such as l1-lower.")
              .field("paper", &PaperBound::paper,
                     "The paper that it is from: chi2-disclosure, tradeoff or alpha-watchdog.")
              .field("place", &PaperBound::place, "Where it is in the paper, such as Theorem 2.")
              .one_of("kind", &PaperBound::kind, bound_kinds(),
                      "What sort of result it is; an approximation promises neither side.")
              .field("about", &PaperBound::about, "What it bounds or measures, as a short phrase.")
              .field("unit", &PaperBound::unit,
                     "The unit of the value: bits, nats, outputs, epsilon, or empty for a pure "
                     "number.")
              .field("about_optimum", &PaperBound::about_optimum,
                     "Whether it speaks of this very problem's optimum, so that the two can be "
                     "compared.")
              .field("about_problem", &PaperBound::about_problem,
                     "Whether it bears on this problem, and so is in the summary.")
              .nullable("value", &PaperBound::value,
                        "Its value, which for a condition is 1 if it holds and 0 if not; None if "
                        "it does not apply.")
              .field(
                  "reason", [](const PaperBound& row) { return only_if(!row.value, row.reason); },
                  "Why it does not apply; absent when it has a value."),
          "Every result of the papers, whether or not it applies to this problem.");
}

Options<BoundsRequest> bounds_rows() {
  return {"Options",
          {{{"show-all", takes::nothing(), "Put the rows about other problems in the summary too"},
            into<&BoundsRequest::show_all>}}};
}

Outcome run_bounds(const Arguments& arguments, Host& host) {
  BoundsRequest request;
  read_task_on_input(arguments, request);
  bounds_rows().read(arguments, request);
  return run(request, host).outcome;
}

}  // namespace

Result<std::vector<PaperBound>> run(const BoundsRequest& request, Host& host) {
  const OpenTask open(host, request);
  const Counts counts = open.count();
  Bounded made{search(host, counts, open.task, request.table.threads), {}};

  // The epsilon may have been searched for, and a method may have raised the cap on outputs.
  Problem problem = open.task.problem;
  if (problem.reverse_channel.empty()) {
    problem.criterion = made.found.design.mechanism.spec().criterion;
  }
  DesignOptions options = open.task.search;
  options.threads = request.table.threads;
  options.should_stop = [&] { return host.console().is_cancelled(); };
  made.rows = paper_bounds(counts, problem, options);

  Summary summary(
      fmt::format("What method {} achieves, and the papers' results beside it.", problem.method));
  made.measurement = measurement_of(made.found.design.mechanism, made.found.before);
  describe_found(summary, host, made.found, made.measurement);
  const std::string text =
      summary.str() + rows_as_text(made.rows, request.show_all, host.console().spelling());
  Outcome outcome = conclude(host, fields_of(host, bounds_record(), made), text,
                             open.input.warnings(made.found.design.remarks.warnings));
  return {std::move(made.rows), std::move(outcome)};
}

Command bounds_command() {
  return {"bounds",
          "Show the papers' bounds beside the optimum",
          around(bounds_rows().group(), problem_options(), {table_or_matrix_options()}),
          {"leakbound bounds examples/staff.csv --secret sex --useful job --criterion mi --epsilon "
           "0.05 --access observed",
           "leakbound bounds --matrix examples/joint.csv --criterion l1 --epsilon 0.05 --show-all"},
          run_bounds,
          [] { return bounds_record().schema(); }};
}

}  // namespace leakbound::app
