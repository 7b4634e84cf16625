#include <fmt/format.h>

#include <algorithm>

#include "audit_modes.h"
#include "audit_subject.h"
#include "base/wording.h"
#include "certify/later_table.h"
#include "certify/unprotected.h"
#include "io/input_file.h"
#include "leakbound/joint_audit.h"
#include "model/columns.h"
#include "outputs.h"
#include "present/summary/summary.h"
#include "result_fields.h"
#include "store/mechanism_format.h"

namespace leakbound::cli {
namespace {

/// One mechanism, checked.
struct Checked {
  /// It has a confidence only if that was certified.
  MechanismSpec spec;
  Audit audit{};
  std::optional<double> uncertified_confidence{};
  std::vector<std::string> confidence_lines{};

  [[nodiscard]] bool holds() const { return audit.holds && !uncertified_confidence; }
  [[nodiscard]] bool passes() const { return holds() || audit.within_sampling_noise; }
};

Checked check(const Subject& subject, std::size_t m) {
  const MechanismSpec& claimed = subject.specs[m];
  const Certification& certification = subject.certifications[m];
  Checked result{
      as_certified(claimed, certification),
      audit_later_table(subject.counts->select(audited_columns(claimed)), claimed, certification)};
  if (claimed.confidence) {
    result.confidence_lines = {spell(describe_confidence(*claimed.confidence, certification))};
    if (!result.spec.confidence) {
      result.uncertified_confidence = claimed.confidence;
    }
  }
  return result;
}

void add_verdict_fields(JsonObject& json, const Checked& checked, const Inspection* before) {
  json.boolean("holds", checked.holds())
      .boolean("within_sampling_noise", checked.audit.within_sampling_noise)
      .whole("failing_outputs", checked.audit.failing_outputs.size());
  if (checked.uncertified_confidence) {
    json.number("uncertified_confidence", *checked.uncertified_confidence);
  }
  add_audit_fields(json, checked.spec, checked.audit, before);
}

std::string headline_of(const Checked& checked, const std::string& where) {
  if (checked.holds()) {
    return fmt::format("The bound holds on {}.", where);
  }
  if (checked.audit.holds) {
    return fmt::format("The bound is not certified for the population; it holds on {} alone.",
                       where);
  }
  return fmt::format(checked.audit.within_sampling_noise
                         ? fmt::runtime("The bound is exceeded on {}, within sampling noise: {}.")
                         : fmt::runtime("The bound does not hold on {}: {}."),
                     where, describe_excess(checked.spec, checked.audit));
}

std::string place_of(const Subject& subject) {
  return subject.unseen_rows > 0 ? "the rest of this table" : "this table";
}

ExitStatus audit_one(const Arguments& arguments, const Subject& subject) {
  const Checked checked = check(subject, 0);
  const MechanismSpec& spec = checked.spec;
  const Counts counts = recode(*subject.counts, spec.coding);
  const Audit& result = checked.audit;
  const Inspection before = inspect_unprotected(counts, spec);

  JsonObject json;
  add_verdict_fields(json, checked, &before);
  json.number("unseen_rows", subject.unseen_rows);

  Summary summary(headline_of(checked, place_of(subject)));
  describe_audit(summary, spec, result, &before, checked.uncertified_confidence.has_value());
  summary.add("Claimed", checked.confidence_lines);
  const std::optional<Counts>& designed_on = subject.design_counts.front();
  if (!result.holds && !result.within_sampling_noise && designed_on &&
      recode(designed_on->select(counts.columns()), spec.coding) != counts) {
    summary.note(spec.confidence
                     ? "The excess is beyond sampling noise, so this table is unlikely to come "
                       "from the design's population. Design again on it."
                     : "The mechanism was designed on other counts. An optimum has no room to "
                       "spare, so design it again on this table, or with --confidence for tables "
                       "to come.");
  }
  describe_limits(summary, spec, result, place_of(subject));
  print_result(arguments, json, summary.str(), subject.warnings);
  return checked.passes() ? ExitStatus::kDone : ExitStatus::kBoundFails;
}

std::string joint_headline(const std::vector<Checked>& audits, const JointAudit& joint,
                           const Criterion& shown) {
  const auto failing =
      std::ranges::count_if(audits, [](const Checked& a) { return !a.audit.holds && !a.passes(); });
  const auto uncertified = std::ranges::count_if(
      audits, [](const Checked& a) { return a.uncertified_confidence.has_value(); });
  const bool all_hold = std::ranges::all_of(audits, &Checked::holds);
  std::string alone = all_hold ? "Each bound holds alone" : "No bound fails beyond sampling noise";
  if (failing > 0) {
    alone = fmt::format("{} of {} {} not hold", failing, counted(audits.size(), "bound"),
                        failing == 1 ? "does" : "do");
  } else if (uncertified > 0) {
    alone = fmt::format("{} of {} {} not certified for the population", uncertified,
                        counted(audits.size(), "bound"), uncertified == 1 ? "is" : "are");
  }
  std::string verdict;
  if (joint.holds) {
    verdict = fmt::format(", and the bound of {} {}", shown.epsilon,
                          *joint.holds ? "holds" : "DOES NOT HOLD");
  }
  return fmt::format("{}. {}, {} is {}{}.", alone,
                     audits.size() == 1 ? "For " + listed(joint.secret) : "Together", shown.name,
                     figure(joint.disclosure.leakage.at(shown.name)), verdict);
}

void describe_joint(Summary& summary, const Subject& subject, const std::vector<Checked>& audits,
                    const JointAudit& joint) {
  summary.add("Secret", listed(joint.secret));
  if (!joint.keep.empty()) {
    summary.add("Beside", listed(joint.keep) + " (published too)");
  }
  std::vector<LeakageColumn> columns;
  for (std::size_t m = 0; m < audits.size(); ++m) {
    const MechanismSpec& spec = subject.specs[m];
    const std::string name = fmt::format("File {}", m + 1);
    std::vector lines{
        fmt::format("{}: {}, with {} for {}", input_name(subject.paths[m]), listed(spec.useful),
                    describe_bound(spec.criterion), listed(spec.secret)),
        headline_of(audits[m], place_of(subject))};
    for (const std::string& line : audits[m].confidence_lines) {
      lines.push_back("It claims " + line);
    }
    summary.add(name, lines);
    columns.push_back({name, audits[m].audit.disclosure.leakage});
  }
  columns.push_back({"Together", joint.disclosure.leakage});
  if (joint.weighted) {
    columns.push_back({"Weighted", joint.weighted->leakage});
  }
  if (joint.whole_row) {
    columns.push_back({"Whole rows", joint.whole_row->leakage});
  }
  summary.add("Together", describe_protection(joint.disclosure));
  summary.add("Leakage", leakage_table(columns));
  for (std::size_t m = 0; m < audits.size(); ++m) {
    Columns released = union_of({subject.specs[m].useful, subject.specs[m].keep});
    std::erase_if(released, [&](const auto& name) { return !has_column(joint.secret, name); });
    if (!released.empty()) {
      summary.note(
          fmt::format("File {} releases {}, which is secret here.", m + 1, listed(released)));
    }
  }
  if (audits.size() > 1) {
    summary.note(
        "Together is what a reader learns who can link one person's rows, by position, id or any "
        "other means. No mechanism's own bound covers it.");
    summary.note(
        "The draws are taken as independent. Two releases of one mechanism under one key are a "
        "single draw, and leak no more than one.");
  }
}

ExitStatus audit_together(const Arguments& arguments, const Subject& subject) {
  const JointOptions options{subject.other_secret,
                             read_audit_bound(arguments, &subject.specs.front()),
                             arguments.number("--alpha")};
  const JointAudit joint = audit_jointly(*subject.counts, subject.specs, options);
  std::vector<Checked> audits;
  std::vector<JsonObject> each;
  for (std::size_t m = 0; m < subject.specs.size(); ++m) {
    audits.push_back(check(subject, m));
    add_verdict_fields(each.emplace_back().text("file", subject.paths[m]), audits.back(), nullptr);
  }

  JsonObject json;
  json.boolean("holds", std::ranges::all_of(audits, &Checked::holds) && joint.holds.value_or(true))
      .texts("secret", joint.secret)
      .texts("keep", joint.keep)
      .whole("outputs", joint.outputs)
      .number("alpha", joint.alpha)
      .number("unseen_rows", subject.unseen_rows);
  if (joint.holds) {
    json.raw("criterion", criterion_json(*options.bound)).boolean("joint_holds", *joint.holds);
  }
  add_disclosure_fields(json, joint.disclosure);
  add_disclosure_object(json, "whole_row", joint.whole_row);
  add_disclosure_object(json, "weighted", joint.weighted);
  json.objects("mechanisms", each);

  Summary summary(
      joint_headline(audits, joint, options.bound.value_or(subject.specs.front().criterion)));
  describe_joint(summary, subject, audits, joint);
  if (std::ranges::any_of(subject.specs, [&](const MechanismSpec& spec) {
        return spec.criterion.alpha.value_or(kDefaultAlpha) != joint.alpha;
      })) {
    summary.note(fmt::format("alpha-lift is at order {} together, and at its own for each file.",
                             joint.alpha));
  }
  print_result(arguments, json, summary.str(), subject.warnings);
  return std::ranges::all_of(audits, &Checked::passes) && joint.holds.value_or(true)
             ? ExitStatus::kDone
             : ExitStatus::kBoundFails;
}

}  // namespace

ExitStatus run_mechanism_audit(const Arguments& arguments) {
  const Subject subject = read_subject(arguments);
  const bool asks_more = !subject.other_secret.empty() || arguments.has("--epsilon") ||
                         arguments.has("--criterion") || arguments.has("--alpha");
  return subject.specs.size() > 1 || asks_more ? audit_together(arguments, subject)
                                               : audit_one(arguments, subject);
}

}  // namespace leakbound::cli
