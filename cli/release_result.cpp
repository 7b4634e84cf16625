#include "release_result.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/wording.h"
#include "certify/kernel_rows.h"
#include "design_summary.h"
#include "outputs.h"
#include "report_files.h"
#include "result_fields.h"

namespace leakbound::cli {
namespace {

std::string headline(const Arguments& arguments, const Release& result) {
  const std::string output = arguments.required("--output");
  std::string text = "Released " + counted(result.rows, "row");
  if (arguments.host().is_file(output)) {
    text += " to " + (output == "-" ? "standard output" : in_quotes(output));
  }
  text += '.';
  if (!result.audit) {
    text += fmt::format(
        " The bound could not be checked on this table, which {}; the figures are for the table "
        "that the mechanism was designed on.",
        result.unseen_rows == result.rows ? "has no row that it covers" : "lacks the secret");
  }
  return text;
}

void describe_realised(Summary& summary, const MechanismSpec& spec, const Release& result) {
  const Realised& realised = *result.realised;
  const double leakage = realised.disclosure.leakage.at(spec.criterion.name);
  std::vector<std::string> lines = {fmt::format(
      "{} is {}{} in this file's {}{}, the smallest of {}", spec.criterion.name, figure(leakage),
      spec.criterion.name == "mi" ? " bits" : "", counted(realised.groups, "group"),
      std::isinf(leakage) ? " (one lacks some secret value)" : "",
      counted(realised.smallest_group_rows, "row"))};
  if (draws_at_random(spec)) {
    lines.push_back(fmt::format("that varies from draw to draw, most in small groups{}",
                                result.audit->holds
                                    ? ", and is no breach: the bound is on the chances"
                                    : "; the bound is on the chances"));
  }
  summary.add("As drawn", lines);
}

void describe_rows(Summary& summary, const Arguments& arguments, const Release& result) {
  if (result.unseen_rows > 0) {
    summary.add("Unseen",
                fmt::format("{} outside the guarantee ({}), under --unseen {}; the figures above "
                            "leave them out",
                            counted(result.unseen_rows, "row"),
                            percent(static_cast<double>(result.unseen_rows) /
                                    static_cast<double>(result.rows)),
                            arguments.required("--unseen")));
  }
  if (arguments.has("--key")) {
    summary.add("Draws", fmt::format("fixed by the key, for each value of {}",
                                     listed({arguments.required("--id")})));
  }
  if (arguments.has("--shuffle")) {
    summary.add("Order", arguments.has("--weight") ? "the mechanism's, as for any table of counts"
                                                   : "shuffled");
  }
  summary.add("Left out", result.left_out.empty() ? "no column" : listed(result.left_out));
}

void add_release_fields(JsonObject& json, const Arguments& arguments, const Release& result) {
  add_output_field(json, arguments);
  json.whole("rows", result.rows)
      .whole("unseen_rows", result.unseen_rows)
      .whole("repeated_id_rows", result.repeated_id_rows)
      .texts("left_out", result.left_out)
      .texts("lacking", result.lacking)
      .texts("grouped_by", result.grouped_by)
      .texts("partitioned_by", result.partitioned_by)
      .texts("release_notes", result.notes)
      .boolean("checked_on_table", result.audit.has_value());
  if (!result.audit) {
    json.raw("holds", "null").raw("within_sampling_noise", "null").raw("realised", "null");
    return;
  }
  json.boolean("holds", result.audit->holds)
      .boolean("within_sampling_noise", result.audit->within_sampling_noise)
      .object("realised",
              JsonObject()
                  .object("leakage", leakage_object(result.realised->disclosure.leakage))
                  .whole("groups", result.realised->groups)
                  .whole("smallest_group_rows", result.realised->smallest_group_rows));
}

void describe_companions(Summary& summary, JsonObject& json, const Arguments& arguments) {
  std::vector<std::string> private_files;
  if (const auto path = arguments.text("--save-mechanism")) {
    json.text("mechanism", *path);
    summary.add("Mechanism", in_quotes(*path));
    private_files.emplace_back("mechanism file");
  }
  if (const auto path = arguments.text("--codebook")) {
    json.text("codebook", *path);
    summary.add("Codebook", in_quotes(*path));
    private_files.emplace_back("codebook");
  }
  note_disclosure(summary, private_files);
}

/// The mechanism as the release's audit took it.
MechanismSpec as_audited(MechanismSpec spec, const Release& result) {
  if (result.audit &&
      std::ranges::find_first_of(spec.target, result.lacking) != spec.target.end()) {
    spec.target.clear();
  }
  return spec;
}

}  // namespace

void print_release(const Arguments& arguments, const Mechanism& mechanism, const Release& result,
                   const std::optional<Found>& found, std::vector<std::string> warnings) {
  const MechanismSpec spec = as_audited(mechanism.spec(), result);
  const Audit& audit = result.audit ? *result.audit : mechanism.certificate();
  const Inspection* before = found ? &found->before : nullptr;

  JsonObject json;
  add_release_fields(json, arguments, result);
  add_audit_fields(json, spec, audit, before);
  Summary summary(headline(arguments, result));
  describe_audit(summary, spec, audit, before);
  if (found) {
    add_design_fields(json, *found);
    describe_design(summary, *found);
    warnings.insert(warnings.end(), found->design.warnings.begin(), found->design.warnings.end());
  }
  if (result.realised) {
    describe_realised(summary, spec, result);
  }
  describe_rows(summary, arguments, result);
  describe_limits(summary, spec, audit, result.audit ? "this table" : "that table");
  for (const std::string& note : result.notes) {
    summary.note(note);
  }
  describe_companions(summary, json, arguments);
  describe_reports(summary, json, arguments);
  for (const std::string& warning : result.warnings) {
    // A new design has already warned of its small values.
    if (std::ranges::none_of(warnings,
                             [&](const auto& said) { return said.starts_with(warning); })) {
      warnings.push_back(warning);
    }
  }
  print_result(arguments, json, summary.str(), warnings);
}

}  // namespace leakbound::cli
