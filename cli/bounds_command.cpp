#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "base/text.h"
#include "base/wording.h"
#include "command.h"
#include "design_summary.h"
#include "distribution.h"
#include "leakbound/bounds.h"
#include "outputs.h"
#include "problem_flags.h"
#include "result_fields.h"
#include "search.h"

namespace leakbound::cli {

namespace {

const char* name_of(BoundKind kind) {
  constexpr std::array kNames = {"lower", "upper", "approximation", "quantity", "condition"};
  return kNames.at(static_cast<std::size_t>(kind));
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
      text += fmt::format("  {:<{}}  {:<15}{:<19}{} ({}, {})\n", row.name, width, name_of(row.kind),
                          shown_value(row), row.about, row.paper, row.place);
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
  std::string text = "\nThese do not apply:\n";
  for (const std::string& reason : reasons) {
    text += fmt::format("  {}\n    {}\n", fmt::join(names.at(reason), ", "), printable(reason));
  }
  return text;
}

JsonObject row_json(const PaperBound& row) {
  JsonObject json;
  json.text("name", row.name).text("paper", row.paper).text("place", row.place);
  json.text("kind", name_of(row.kind)).text("about", row.about).text("unit", row.unit);
  json.boolean("about_optimum", row.about_optimum);
  return row.value ? json.number("value", *row.value)
                   : json.raw("value", "null").text("reason", row.reason);
}

ExitStatus run(const Arguments& arguments) {
  const Distribution input(arguments);
  DesignRequest request = read_problem_flags(arguments);
  const Counts counts = input.count(counted_columns(request.problem));
  const Found found = search(arguments.host(), counts, request, input.threads());
  const Mechanism& mechanism = found.design.mechanism;
  // The epsilon may have been searched for, and a method may have raised the cap on outputs.
  if (request.problem.reverse_channel.empty()) {
    request.problem.criterion = mechanism.spec().criterion;
  }
  request.options.threads = input.threads();
  request.options.should_stop = [&] { return arguments.host().console().is_cancelled(); };
  const std::vector<PaperBound> rows = paper_bounds(counts, request.problem, request.options);

  JsonObject json;
  json.boolean("holds", mechanism.certificate().holds);
  add_design_fields(json, found);
  add_audit_fields(json, mechanism.spec(), mechanism.certificate(), &found.before);
  std::vector<JsonObject> listed_rows;
  std::ranges::transform(rows, std::back_inserter(listed_rows), row_json);
  json.objects("bounds", listed_rows);

  Summary summary(fmt::format("What method {} achieves, and the papers' results beside it.",
                              request.problem.method));
  describe_audit(summary, mechanism.spec(), mechanism.certificate(), &found.before);
  describe_design(summary, found);
  describe_limits(summary, mechanism.spec(), mechanism.certificate());
  const std::string text =
      summary.str() +
      section("On this problem's optimum:", rows,
              [](const PaperBound& row) { return row.about_optimum; }) +
      section("On the source, and on related problems:", rows,
              [](const PaperBound& row) { return row.value && !row.about_optimum; }) +
      section_of_reasons(rows);
  print_result(arguments, json, text, input.warnings(found.design.warnings));
  return ExitStatus::kDone;
}

}  // namespace

Command bounds_command() {
  std::vector<FlagGroup> groups = problem_flags();
  groups.insert(groups.begin(), {"Options", {json_flag()}});
  groups.push_back(distribution_flags());
  return {"bounds",
          "Show the papers' bounds beside the optimum",
          groups,
          {"leakbound bounds examples/staff.csv --secret sex --useful job --criterion mi "
           "--epsilon 0.05 --access observed",
           "leakbound bounds --matrix examples/joint.csv --criterion l1 --epsilon 0.05"},
          run};
}

}  // namespace leakbound::cli
