#include <fmt/format.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/audit_modes.h"
#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/options/coding_options.h"
#include "app/options/table_options.h"
#include "audit/published.h"
#include "base/wording.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound::app {
namespace {

Message what_to_audit() {
  return message("option-required", "{} is required, or else {} with {}", option("mechanism"),
                 option("released"), option("secret"));
}

Options<AuditRequest> audit_rows() {
  return {
      "Options",
      {{{"mechanism",
         {Takes::Kind::kMechanism, "FILE...", {}, true},
         "The mechanisms to check, each alone and all together"},
        into<&AuditRequest::mechanisms>},
       {{"secret", takes::columns(), "The columns to measure it for; by default the mechanisms'"},
        into<&AuditRequest::secret>},
       {{"epsilon", takes::number("E"),
         "A bound on the mechanisms together, or on the released file"},
        into<&AuditRequest::epsilon>},
       {{"criterion", takes::one_of("NAME", criterion_names()),
         "For that bound; by default the first mechanism's, or lift"},
        into<&AuditRequest::criterion>},
       {{"alpha", takes::number("A"), "The order of alpha-lift"}, into<&AuditRequest::alpha>},
       {{"skip-unseen", takes::nothing(),
         "Leave out the rows with values that a mechanism has never seen"},
        into<&AuditRequest::skip_unseen>}}};
}

/// Another tool wrote the file, so nothing that was said of the table's form applies to it.
Options<AuditRequest> released_file_rows() {
  return {
      "A released file",
      {{{"released", takes::table(),
         compose("A file made by any tool, with a row for each row of {}", option("TABLE"))},
        [](const Given& given, AuditRequest& request) {
          request.released = {.path = given.text(), .threads = request.table.threads};
        }},
       {{"columns", takes::columns(), "Its columns to measure; by default all that are not kept"},
        into<&AuditRequest::columns>},
       {{"keep", takes::columns(), "Measure what the other columns add to these"},
        into<&AuditRequest::keep>},
       {{"confidence", takes::number("P"), "Of the lower limits, all at once (default 0.95)"},
        into<&AuditRequest::confidence>},
       {{"strict", takes::nothing(),
         "Allow nothing for noise: the groups as published must meet the bound"},
        into<&AuditRequest::strict>},
       {{"released-sep", takes::text("CHAR"),
         compose("Its separator, as for {}; detected by default", option("sep"))},
        [](const Given& given, AuditRequest& request) {
          request.released->separator = read_separator(given);
        }},
       {{"released-no-header", takes::nothing(), "Its first line is data"},
        [](const Given& /*given*/, AuditRequest& request) { request.released->header = false; }}}};
}

Outcome run_audit(const Arguments& arguments, Host& host) {
  arguments.forbid_beside(coding_options(), "mechanism");
  arguments.forbid_both("matrix", "released");
  if (!arguments.has("released")) {
    if (!arguments.has("mechanism")) {
      throw InputError(what_to_audit());
    }
    arguments.forbid_without({"released-sep", "released-no-header"}, option("released"));
  }
  AuditRequest request;
  request.table = read_table_or_matrix(arguments, request.matrix);
  audit_rows().read(arguments, request);
  released_file_rows().read(arguments, request);
  if (request.mechanisms.empty()) {
    arguments.require("secret");
    request.coding = rules_for(read_coding(arguments), request.secret, request.secret);
  }
  return run(request, host).outcome;
}

/// The fields of all three kinds of audit. One that some kind lacks is optional.
std::shared_ptr<const Schema> audit_schema() {
  Schema all{"AuditFields", "What one mechanism, several together, or a released table leak."};
  all.bases = single_audit_schema()->bases;
  for (const auto& kind : {single_audit_schema(), joint_audit_schema(), file_audit_schema()}) {
    for (const FieldSchema& field : kind->fields) {
      all.fields.emplace_back(field).is_optional = field.name != "unseen_rows";
    }
  }
  return std::make_shared<const Schema>(std::move(all));
}

}  // namespace

std::optional<Criterion> audit_bound(const AuditRequest& request, const MechanismSpec* spec) {
  if (!request.epsilon) {
    if (request.criterion) {
      throw InputError(message("option-needs-another",
                               "{} needs {}; every criterion is measured without either",
                               option("criterion"), option("epsilon")));
    }
    return std::nullopt;
  }
  const Criterion own = spec != nullptr ? spec->criterion : Criterion();
  Criterion bound{request.criterion.value_or(own.name), *request.epsilon};
  if (has_trait(bound.name, &CriterionTraits::takes_order)) {
    bound.alpha = request.alpha ? request.alpha : own.alpha;
  }
  return settle_bound(bound);
}

std::vector<std::string> leakage_table(const std::vector<LeakageColumn>& columns) {
  const auto line = [&](const std::string& name, const auto& cell_of) {
    std::string text = fmt::format("{:<11}", name);
    for (const LeakageColumn& column : columns) {
      text += fmt::format("{:>12}", cell_of(column));
    }
    return text;
  };
  std::vector lines{line("", [](const LeakageColumn& column) { return column.heading; })};
  for (const std::string& name : criterion_names()) {
    if (columns.front().leakage.contains(name)) {
      lines.push_back(line(name_with_unit(name), [&](const LeakageColumn& column) {
        return figure(column.leakage.at(name),
                      column.is_lower_limit ? Round::kDown : Round::kNearest);
      }));
    }
  }
  return lines;
}

AuditResult run(const AuditRequest& request, Host& host) {
  if (request.released && request.matrix) {
    throw InputError(message("options-conflict", "{} cannot be combined with {}", option("matrix"),
                             option("released")));
  }
  if (request.released) {
    return audit_file(request, host);
  }
  if (request.mechanisms.empty()) {
    throw InputError(what_to_audit());
  }
  for (const auto& [name, is_given] : {std::pair("columns", !request.columns.empty()),
                                       {"keep", !request.keep.empty()},
                                       {"confidence", request.confidence.has_value()},
                                       {"strict", request.strict}}) {
    if (is_given) {
      throw InputError(
          message("option-needs-another", "{} needs {}", option(name), option("released")));
    }
  }
  return audit_mechanisms(request, host);
}

Command audit_command() {
  return {"audit",
          "Measure what mechanisms or a released file leak; exit with 1 if a bound fails",
          {audit_rows().group(), released_file_rows().group(), coding_options(),
           table_or_matrix_options()},
          {kDesignExample, "leakbound audit examples/staff.csv --mechanism mechanism.json",
           "leakbound audit examples/staff.csv --mechanism mechanism.json mechanism.json",
           "leakbound release examples/staff.csv --mechanism mechanism.json -o released.csv",
           "leakbound audit examples/staff.csv --released released.csv --secret sex"},
          run_audit,
          audit_schema};
}

}  // namespace leakbound::app
