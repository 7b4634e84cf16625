#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/wording.h"
#include "certify/validate.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "coding_flags.h"
#include "column_survey.h"
#include "command.h"
#include "distribution.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "outputs.h"
#include "present/summary/summary.h"
#include "problem_flags.h"
#include "result_fields.h"
#include "table_flags.h"
#include "value_risks.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kMostRanked = 20;

std::vector<std::string> describe_leakage(const Disclosure& disclosure, double alpha) {
  std::vector<std::string> lines;
  for (const auto& [name, leakage] : disclosure.leakage) {
    lines.push_back(fmt::format("{:<13}{}", name, figure(leakage)));
    if (name == "mi") {
      lines.back() += " bits";
    } else if (name == "alpha-lift") {
      lines.back() += fmt::format(" at alpha {}", alpha);
    }
  }
  return lines;
}

/// Nothing for "inf", the order at which alpha-lift is max-lift.
std::optional<double> read_alpha(const Arguments& arguments) {
  if (arguments.text("--alpha") == "inf") {
    return std::nullopt;
  }
  const double alpha = arguments.number("--alpha").value_or(kDefaultAlpha);
  validate_criterion({.name = "alpha-lift", .alpha = alpha});
  return alpha;
}

void inspect_together(const Arguments& arguments, const Distribution& input,
                      const Columns& secret) {
  const Columns useful = arguments.columns("--useful");
  const Columns keep = arguments.columns("--keep");
  const Columns columns = union_of({secret, useful, keep});
  const std::optional<double> finite_alpha = read_alpha(arguments);
  const double alpha = finite_alpha.value_or(HUGE_VAL);
  const CodingRules rules = read_coding_flags(arguments, columns);
  validate_roles(secret, useful, keep);
  validate_rules(rules, columns);

  const Counts cells = input.count(columns);
  const Coding coding = fit_coding(cells, rules);
  const Counts counts = recode(cells, coding);
  Inspection result = inspect(counts, secret, useful, finite_alpha.value_or(kDefaultAlpha), keep);
  if (!finite_alpha) {
    result.disclosure.leakage.at("alpha-lift") = result.disclosure.leakage.at("max-lift");
  }

  JsonObject json;
  json.texts("secret", secret).texts("useful", useful).texts("keep", keep).number("alpha", alpha);
  add_inspection_fields(json, result);

  const auto describe = [](const Columns& names, std::size_t values, double bits) {
    return fmt::format("{} ({}, {} bits)", listed(names), counted(values, "value"), figure(bits));
  };
  Summary summary(keep.empty()
                      ? "What the useful columns reveal as they stand:"
                      : "What the useful columns, as they stand, add to " + listed(keep) + ':');
  summary.add("Secret", describe(secret, counts.select(secret).size(), result.secret_bits));
  summary.add("Useful", describe(useful, result.useful_values, result.useful_bits));
  summary.add("Coding", describe_coding(coding));
  summary.add("Reveals", describe_exposure(result.disclosure));
  summary.add("Leakage", describe_leakage(result.disclosure, alpha));
  // A value's risk is against the whole table's prior, which kept columns replace.
  const std::string risks =
      keep.empty() ? describe_value_risks(counts, secret, useful, alpha, json) : "";
  std::vector<std::string> warnings;
  for (const std::string& column : columns) {
    if (auto suggestion = suggest_bins(counts, column)) {
      warnings.push_back(spell(*suggestion));
    }
  }
  print_result(arguments, json, summary.str() + risks, input.warnings(std::move(warnings)));
}

/// The name comes last, where neither its length nor its script can upset the columns.
std::string ranking_line(const std::string& mi, const std::string& max_lift,
                         const std::string& lift, const std::string& values,
                         const std::string& name) {
  return fmt::format("  {:>10}{:>11}{:>11}{:>8}  {}\n", mi, max_lift, lift, values, name);
}

std::string describe_survey(const Survey& survey, const Columns& secret) {
  std::string text =
      fmt::format("What each column reveals about {} on its own, the most revealing first:\n\n",
                  listed(secret)) +
      ranking_line("mi, bits", "max-lift", "lift", "values", "column");
  Columns identifiers;
  std::size_t ranked = 0;
  for (const SurveyedColumn& column : survey.columns) {
    if (column.identifies_rows) {
      identifiers.push_back(column.name);
    } else if (++ranked <= kMostRanked) {
      const auto& leakage = column.inspection->disclosure.leakage;
      text += ranking_line(figure(leakage.at("mi")), figure(leakage.at("max-lift")),
                           figure(leakage.at("lift")),
                           std::to_string(column.inspection->useful_values), listed({column.name}));
    }
  }
  text += '\n';
  if (ranked > kMostRanked) {
    text += fmt::format("- Left off: {} that reveal less. --json lists them all.\n",
                        counted(ranked - kMostRanked, "column"));
  }
  if (!identifiers.empty()) {
    text += fmt::format("- Not ranked, because so many values single rows out: {}.\n",
                        listed(identifiers));
  }
  return text + "- Columns can reveal more together than apart; --useful A,B measures that.\n";
}

void inspect_each(const Arguments& arguments, const Table& table, const Columns& secret) {
  if (arguments.has("--keep")) {
    throw InputError("--keep needs --useful");
  }
  if (!read_alpha(arguments)) {
    throw InputError("--alpha inf needs --useful; the ranking shows that order as max-lift");
  }
  const double alpha = *read_alpha(arguments);
  const Columns all = union_of({secret, read_layout(table).columns});
  const CodingRules rules = read_coding_flags(arguments, all);
  validate_rules(rules, all);
  const Survey survey = survey_columns(table, secret, alpha, rules);
  std::vector<JsonObject> columns;
  for (const SurveyedColumn& column : survey.columns) {
    JsonObject& entry = columns.emplace_back();
    entry.text("column", column.name).boolean("identifies_rows", column.identifies_rows);
    if (column.inspection) {
      add_inspection_fields(entry, *column.inspection);
    }
  }
  JsonObject json;
  json.texts("secret", secret).number("alpha", alpha).objects("columns", columns);
  print_result(arguments, json, describe_survey(survey, secret),
               table_warnings(table, survey.warnings));
}

ExitStatus run(const Arguments& arguments) {
  const Distribution input(arguments);
  const Columns secret = arguments.required_columns("--secret");
  if (arguments.has("--useful")) {
    inspect_together(arguments, input, secret);
  } else {
    inspect_each(arguments, input.table(), secret);
  }
  return ExitStatus::kDone;
}

}  // namespace

Command inspect_command() {
  return {
      "inspect",
      "Show what columns reveal about a secret as they stand",
      {{"Options",
        {secret_flag(),
         {"--useful", "COLS", "Measure these together; by default each column on its own", true},
         {"--alpha", "A", "The order at which alpha-lift is measured (default 2), or inf"},
         {"--keep", "COLS", "Measure what the useful columns add to these", true},
         json_flag()}},
       coding_flags(),
       distribution_flags()},
      {"leakbound inspect examples/staff.csv --secret sex",
       "leakbound inspect examples/staff.csv --secret sex --useful job,grade"},
      run};
}

}  // namespace leakbound::cli
