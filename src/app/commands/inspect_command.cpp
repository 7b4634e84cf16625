#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/column_survey.h"
#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/commands/value_risks.h"
#include "app/host/input.h"
#include "app/options/coding_options.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "base/wording.h"
#include "certify/validate.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "design/core/constant_secret.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "present/summary/sentences.h"
#include "present/summary/summary.h"

namespace leakbound::app {
namespace {

constexpr std::size_t kMostRanked = 20;

std::vector<std::string> describe_leakage(const Disclosure& disclosure, double alpha) {
  std::vector<std::string> lines;
  for (const auto& [name, leakage] : disclosure.leakage) {
    lines.push_back(fmt::format("{:<13}{}{}", name, figure(leakage), unit_suffix(name)));
    if (has_trait(name, &CriterionTraits::takes_order)) {
      lines.back() += fmt::format(" at alpha {}", alpha);
    }
  }
  return lines;
}

/// The name comes last, where neither its length nor its script can upset the columns.
std::string ranking_line(const std::string& mi, const std::string& max_lift,
                         const std::string& lift, const std::string& values,
                         const std::string& name) {
  return fmt::format("  {:>10}{:>11}{:>11}{:>8}  {}\n", mi, max_lift, lift, values, name);
}

std::string describe_survey(const Host& host, const std::vector<SurveyedColumn>& columns,
                            const Columns& secret) {
  std::string text =
      fmt::format("What each column reveals about {} on its own, the most revealing first:\n\n",
                  listed(secret)) +
      ranking_line("mi, bits", "max-lift", "lift", "values", "column");
  Columns identifiers;
  std::size_t ranked = 0;
  for (const SurveyedColumn& column : columns) {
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
    text += host.spell(compose("- Left off: {} that reveal less. {} lists them all.\n",
                               counted(ranked - kMostRanked, "column"), option("json")));
  }
  if (!identifiers.empty()) {
    text += fmt::format("- Not ranked, because so many values single rows out: {}.\n",
                        listed(identifiers));
  }
  return text +
         host.spell(compose("- Columns can reveal more together than apart; {} measures that.\n",
                            option("useful", "A,B")));
}

struct Inspected {
  const InspectRequest* request = nullptr;
  InspectResult result{};
  /// For the useful columns together, unless some are kept.
  std::optional<ValueRisks> risks{};
};

Record<Inspected> inspect_record() {
  constexpr auto kRequest = &Inspected::request;
  constexpr auto kResult = &Inspected::result;
  const auto together =
      Record<Inspected>("Together", "What the useful columns reveal together.")
          .field("useful", kAt<kRequest, &InspectRequest::useful>,
                 "The columns that were measured together; absent if none were named.")
          .field(
              "keep", kAt<kRequest, &InspectRequest::keep>,
              "With useful columns: those that a reader has too, so the leakage is what is added.")
          .include(kAt<kResult, &InspectResult::together>, exposure_record());
  const auto ranked =
      Record<SurveyedColumn>(
          "RankedColumn",
          "One column on its own. One with too many values has only the first two fields.")
          .field("column", &SurveyedColumn::name, "The column's name.")
          .field("identifies_rows", &SurveyedColumn::identifies_rows,
                 "Whether it has so many values that they single rows out, as an id does.")
          .include(&SurveyedColumn::inspection, exposure_record());
  return Record<Inspected>("InspectFields", "What columns reveal as they stand.")
      .field("secret", kAt<kRequest, &InspectRequest::secret>, kSecretHelp)
      .field("alpha", kAt<kRequest, &InspectRequest::alpha>, kAlphaHelp)
      .include([](const Inspected& it) { return it.result.together ? &it : nullptr; }, together)
      .include(&Inspected::risks, value_risks_record())
      .include([](const Inspected& it) { return it.result.together ? nullptr : &it.result; },
               Record<InspectResult>("Survey", "What each column reveals on its own.")
                   .object("columns", &InspectResult::columns, ranked,
                           "Without useful columns: each column on its own, the most revealing "
                           "first and ids last."));
}

CodingRules rules_of(const InspectRequest& request, const Columns& columns) {
  return rules_for({request.coding, request.pool_below}, columns, request.secret);
}

Outcome inspect_together(const Host& host, const Input& input, Inspected& made) {
  const Columns& secret = made.request->secret;
  const Columns& useful = made.request->useful;
  const Columns& keep = made.request->keep;
  const double alpha = made.request->alpha;
  const Columns columns = union_of({secret, useful, keep});
  const CodingRules rules = rules_of(*made.request, columns);
  validate_roles(secret, useful, keep);
  validate_rules(rules, columns);

  const Counts cells = input.count(columns, rules);
  const Coding coding = fit_coding(cells, rules);
  const Counts counts = recode(cells, coding);
  Inspection& result = made.result.together.emplace(
      inspect(counts, secret, useful, std::isinf(alpha) ? kDefaultAlpha : alpha, keep));
  if (std::isinf(alpha)) {
    result.disclosure.leakage.at("alpha-lift") = result.disclosure.leakage.at("max-lift");
  }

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
  describe_parity(summary, result.disclosure, keep);
  summary.add("Leakage", describe_leakage(result.disclosure, alpha));
  std::string text = summary.str();
  // A value's risk is against the whole table's prior, which kept columns replace.
  if (keep.empty()) {
    made.risks = value_risks(counts, secret, useful, alpha);
    text += describe_value_risks(host, *made.risks, alpha);
  }

  std::vector<Message> warnings;
  if (auto warning = warn_of_constant_secret(counts, secret)) {
    warnings.push_back(std::move(*warning));
  }
  for (const std::string& column : columns) {
    if (auto suggestion = suggest_bins(counts, column)) {
      warnings.push_back(std::move(*suggestion));
    }
  }
  return conclude(host, fields_of(host, inspect_record(), made), text,
                  input.warnings(std::move(warnings)));
}

Outcome inspect_each(const Host& host, const Input& input, Inspected& made) {
  const InspectRequest& request = *made.request;
  if (!request.keep.empty()) {
    throw InputError(
        message("option-needs-another", "{} needs {}", option("keep"), option("useful")));
  }
  if (std::isinf(request.alpha)) {
    throw InputError(message("option-needs-another",
                             "{} needs {}; the ranking shows that order as max-lift",
                             option("alpha", "inf"), option("useful")));
  }
  const Columns all = union_of({request.secret, read_layout(input.table()).columns});
  const CodingRules rules = rules_of(request, all);
  validate_rules(rules, all);
  Survey survey = survey_columns(input.table(), request.secret, request.alpha, rules);
  made.result.columns = std::move(survey.columns);
  return conclude(host, fields_of(host, inspect_record(), made),
                  describe_survey(host, made.result.columns, request.secret),
                  input.warnings(survey.warnings));
}

Options<InspectRequest> inspect_rows() {
  return {
      "Options",
      {{secret_option(), into<&InspectRequest::secret>},
       {{"useful", takes::columns(), "Measure these together; by default each column on its own"},
        into<&InspectRequest::useful>},
       {{"alpha", takes::number("A"),
         "The order at which alpha-lift is measured (default 2), or inf"},
        [](const Given& given, InspectRequest& request) {
          request.alpha = given.text() == "inf" ? HUGE_VAL : given.number();
        }},
       {{"keep", takes::columns(), "Measure what the useful columns add to these"},
        into<&InspectRequest::keep>}}};
}

Outcome run_inspect(const Arguments& arguments, Host& host) {
  InspectRequest request;
  request.table = read_table_or_matrix(arguments, request.matrix);
  arguments.require("secret");
  inspect_rows().read(arguments, request);
  GivenCoding coding = read_coding(arguments);
  request.coding = std::move(coding.rules);
  request.pool_below = coding.pool_below;
  return run(request, host).outcome;
}

}  // namespace

InspectResult run(const InspectRequest& request, Host& host) {
  const Input input(host, told_of(request.table, request.coding), request.matrix, request.secret,
                    request.useful);
  if (request.alpha != HUGE_VAL) {
    validate_criterion({.name = "alpha-lift", .alpha = request.alpha});
  }
  Inspected made{&request};
  made.result.outcome = request.useful.empty() ? inspect_each(host, input, made)
                                               : inspect_together(host, input, made);
  return std::move(made.result);
}

Command inspect_command() {
  return {"inspect",
          "Show what columns reveal about a secret as they stand",
          {inspect_rows().group(), coding_options(), table_or_matrix_options()},
          {"leakbound inspect examples/staff.csv --secret sex",
           "leakbound inspect examples/staff.csv --secret sex --useful job,grade"},
          run_inspect,
          [] { return inspect_record().schema(); }};
}

}  // namespace leakbound::app
