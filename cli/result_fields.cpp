#include "result_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/json_text.h"
#include "model/columns.h"
#include "store/mechanism_format.h"

namespace leakbound::cli {
namespace {

std::string matrix_json(const Matrix& matrix) {
  std::vector<std::string> rows;
  for (const std::vector<double>& row : matrix) {
    std::vector<std::string> entries;
    std::ranges::transform(row, std::back_inserter(entries), json_number);
    rows.push_back(fmt::format("[{}]", fmt::join(entries, ", ")));
  }
  return fmt::format("[{}]", fmt::join(rows, ", "));
}

}  // namespace

void add_if_known(JsonObject& json, std::string_view name, std::optional<double> value) {
  if (value) {
    json.number(name, *value);
  }
}

JsonObject leakage_object(const std::map<std::string, double>& leakage) {
  JsonObject json;
  for (const auto& [name, value] : leakage) {
    json.number(name, value);
  }
  return json;
}

void add_disclosure_fields(JsonObject& json, const Disclosure& disclosure) {
  std::vector<JsonObject> beliefs;
  for (const Belief& belief : disclosure.beliefs) {
    beliefs.emplace_back()
        .texts("secret", belief.secret)
        .number("prior", belief.prior)
        .number("lowest", belief.lowest)
        .number("highest", belief.highest);
    if (!belief.given.empty()) {
      beliefs.back().texts("given", belief.given);
    }
  }
  json.object("leakage", leakage_object(disclosure.leakage)).objects("beliefs", beliefs);
}

void add_disclosure_object(JsonObject& json, std::string_view name,
                           const std::optional<Disclosure>& disclosure) {
  if (disclosure) {
    JsonObject fields;
    add_disclosure_fields(fields, *disclosure);
    json.object(name, fields);
  }
}

void add_inspection_fields(JsonObject& json, const Inspection& inspection) {
  json.whole("useful_values", inspection.useful_values)
      .number("useful_bits", inspection.useful_bits)
      .number("secret_bits", inspection.secret_bits);
  add_disclosure_fields(json, inspection.disclosure);
}

void add_audit_fields(JsonObject& json, const MechanismSpec& spec, const Audit& audit,
                      const Inspection* before) {
  json.texts("secret", spec.secret)
      .texts("useful", spec.useful)
      .texts("target", spec.target)
      .text("access", has_columns(spec.reads, spec.secret) ? "observed" : "hidden")
      .raw("criterion", criterion_json(spec.criterion))
      .whole("outputs", audit.outputs)
      .number("information_bits", audit.information_bits)
      .number("raw_information_bits", audit.raw_information_bits)
      .number("extra_leakage_given_useful_bits", audit.extra_leakage_given_useful_bits);
  add_if_known(json, "unchanged", audit.unchanged);
  add_disclosure_fields(json, audit.disclosure);
  json.texts("keep", spec.keep).text("method", spec.method);
  json.text("guarantee", spec.confidence ? "population" : "table");
  add_if_known(json, "confidence", spec.confidence);
  add_disclosure_object(json, "whole_row", audit.whole_row);
  add_disclosure_object(json, "weighted", audit.weighted);
  if (audit.priority) {
    JsonObject priority;
    priority.texts("columns", spec.priority)
        .number("priority_bits", audit.priority->priority_bits)
        .number("other_bits", audit.priority->other_bits)
        .boolean("holds", audit.priority->holds);
    json.object("priority", priority);
  }
  if (before != nullptr) {
    JsonObject inspection;
    add_inspection_fields(inspection, *before);
    json.object("before", inspection);
  }
}

void add_design_fields(JsonObject& json, const Found& found) {
  const Design& design = found.design;
  json.text("status", design.status == Status::kOptimal ? "optimal" : "feasible")
      .number("upper_bound_bits", design.upper_bound_bits)
      .text("bound_source", design.bound_source)
      .boolean("cut_short", design.cut_short);
  add_if_known(json, "loss", design.loss);
  add_if_known(json, "loss_lower_bound", design.loss_lower_bound);
  add_if_known(json, "epsilon_lower_bound", found.epsilon_lower_bound);
  json.texts("notes", design.notes);
  JsonObject details;
  for (const auto& [name, value] : design.details) {
    if (const auto* number = std::get_if<double>(&value)) {
      details.number(name, *number);
    } else {
      details.raw(name, matrix_json(std::get<Matrix>(value)));
    }
  }
  json.object("details", details);
}

}  // namespace leakbound::cli
