#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/audit_modes.h"
#include "app/commands/audit_subject.h"
#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "base/wording.h"
#include "certify/later_table.h"
#include "certify/same_rows.h"
#include "certify/unprotected.h"
#include "coding/encoder.h"
#include "design/core/constant_secret.h"
#include "design/core/empty_bounds.h"
#include "io/input_file.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"
#include "present/summary/summary.h"

namespace leakbound::app {
namespace {

/// One mechanism, checked.
struct Checked {
  /// It has a confidence only if that was certified.
  MechanismSpec spec;
  Audit audit{};
  std::optional<double> uncertified_confidence{};
  std::vector<std::string> confidence_lines{};
  /// The name of its file, which is shown when there are several.
  std::string file{};
  /// What its useful columns reveal as they stand, which is shown when it is the only one.
  std::optional<Inspection> before{};
  std::optional<ExposedPeople> exposed{};
  ReaderVerdicts readers{};

  [[nodiscard]] bool holds() const { return audit.holds && !uncertified_confidence; }
  [[nodiscard]] bool passes() const { return holds() || audit.within_sampling_noise; }
};

Checked check_mechanism(const Host& host, const Subject& subject, std::size_t m) {
  const MechanismSpec& claimed = subject.specs[m];
  const Certification& certification = subject.certifications[m];
  Checked result{
      as_certified(claimed, certification),
      audit_later_table(subject.counts->select(audited_columns(claimed)), claimed, certification)};
  if (claimed.confidence) {
    result.confidence_lines = {host.spell(describe_confidence(*claimed.confidence, certification))};
    if (!result.spec.confidence) {
      result.uncertified_confidence = claimed.confidence;
    }
  }
  if (const std::optional<Counts>& stored = subject.design_counts[m];
      stored && warn_of_learned_rows(*subject.counts, claimed, *stored)) {
    result.spec.confidence.reset();
    result.audit.within_sampling_noise = false;
  }
  result.exposed = subject.exposed[m];
  Evidence evidence = evidence_of(result.spec, check_of(result.audit), result.exposed);
  evidence.has_unseen_rows = subject.unseen_rows > 0;
  result.readers = judge_readers(evidence);
  return result;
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

Record<Checked> verdict_record() {
  return Record<Checked>("Verdict", "Whether one mechanism meets its own bound.")
      .field("holds", &Checked::holds, kAuditHoldsHelp)
      .field("within_sampling_noise", kAt<&Checked::audit, &Audit::within_sampling_noise>,
             kWithinNoiseHelp)
      .field(
          "failing_outputs", [](const Checked& it) { return it.audit.failing_outputs.size(); },
          "For one mechanism: how many outputs break a bound that applies to each output.")
      .field("uncertified_confidence", &Checked::uncertified_confidence,
             "The confidence that the file claims, when that cannot be certified.")
      .include(
          [](const Checked& it) {
            return Measurement{&it.spec, &it.audit, it.before ? &*it.before : nullptr, it.exposed,
                               it.readers};
          },
          measurement_record());
}

struct SingleAudit {
  Checked checked;
  double unseen_rows = 0;
};

Record<SingleAudit> single_audit_record() {
  return Record<SingleAudit>("", "")
      .sometimes(&SingleAudit::checked, verdict_record())
      .field("unseen_rows", &SingleAudit::unseen_rows, kSkippedRowsHelp);
}

AuditResult audit_one(const Host& host, const Subject& subject) {
  SingleAudit made{check_mechanism(host, subject, 0), subject.unseen_rows};
  const Checked& checked = made.checked;
  const MechanismSpec& spec = checked.spec;
  const Counts counts = recode(*subject.counts, spec.coding);
  const Audit& result = checked.audit;
  const Inspection& before = made.checked.before.emplace(inspect_unprotected(counts, spec));

  Summary summary(headline_of(checked, place_of(subject)));
  describe_audit(summary, spec, result, &before, checked.uncertified_confidence.has_value());
  summary.add("Claimed", checked.confidence_lines);
  describe_exposed_people(summary, checked.exposed);
  describe_readers(summary, checked.readers, host.console().spelling());
  const std::optional<Counts>& designed_on = subject.design_counts.front();
  if (!result.holds && !result.within_sampling_noise && designed_on &&
      (spec.confidence || !spec.learned) &&
      recode(designed_on->select(counts.columns()), spec.coding) != counts) {
    summary.note(
        spec.confidence
            ? "The excess is beyond sampling noise, so this table is unlikely to come "
              "from the design's population. Design again on it."
            : host.spell(
                  compose("The mechanism was designed on other counts. An optimum has no room to "
                          "spare, so design it again on this table, or with {} for tables to come.",
                          option("confidence"))));
  }
  describe_limits(summary, spec, result, place_of(subject));
  std::vector<Message> warnings = subject.warnings;
  if (auto warning = warn_of_constant_secret(counts, spec.secret)) {
    warnings.push_back(std::move(*warning));
  }
  append(warnings, warn_of_empty_bounds(counts, spec));
  Outcome outcome =
      conclude(host, fields_of(host, single_audit_record(), made), summary.str(), warnings);
  outcome.passes = checked.passes();
  return {.mechanisms = {result}, .outcome = std::move(outcome)};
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
    std::vector lines{fmt::format("{}: {}, with {} for {}", input_name(audits[m].file),
                                  listed(named_useful(spec)), describe_bound(spec.criterion),
                                  listed(spec.secret)),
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
  describe_parity(summary, joint.disclosure, joint.keep);
  summary.add("Leakage", leakage_table(columns));
  for (std::size_t m = 0; m < audits.size(); ++m) {
    Columns released = union_of({named_useful(subject.specs[m]), subject.specs[m].keep});
    std::erase_if(released, [&](const auto& name) { return !has_column(joint.secret, name); });
    if (!released.empty()) {
      summary.note(
          fmt::format("File {} releases {}, which is secret here.", m + 1, listed(released)));
    }
  }
  if (audits.size() > 1) {
    summary.note(
        "Together is what a reader learns who can link one person's rows, by position, id or any "
        "other means. A mechanism's own bound covers only the earlier releases that it was "
        "designed to follow.");
    summary.note(
        "The draws are taken as independent. Two releases of one mechanism under one key are a "
        "single draw, and leak no more than one.");
  }
}

struct AuditedTogether {
  JointAudit joint;
  std::optional<Criterion> bound;
  double unseen_rows = 0;
  std::vector<Checked> each{};
  ReaderVerdicts readers{};

  [[nodiscard]] bool holds() const {
    return std::ranges::all_of(each, &Checked::holds) && joint.holds.value_or(true);
  }
  [[nodiscard]] bool passes() const {
    return std::ranges::all_of(each, &Checked::passes) && joint.holds.value_or(true);
  }
};

/// A confidence is left out, since the outputs are checked together on this table alone.
Evidence joint_evidence(const AuditedTogether& made) {
  const JointAudit& joint = made.joint;
  BoundCheck together = BoundCheck::kOnlyMeasured;
  if (joint.holds) {
    together = *joint.holds ? BoundCheck::kHolds : BoundCheck::kFails;
  }
  Evidence evidence{.check = BoundCheck::kHolds,
                    .keep = joint.keep,
                    .is_average = made.bound && !traits_of(*made.bound).bounds_each_output,
                    .has_unseen_rows = made.unseen_rows > 0};
  bool has_own_roles = true;
  for (const Checked& checked : made.each) {
    const Evidence alone = evidence_of(checked.spec, check_of(checked.audit), checked.exposed);
    evidence.check = checked.audit.holds ? evidence.check : BoundCheck::kFails;
    evidence.is_average = evidence.is_average || alone.is_average;
    evidence.exposes_too_many = evidence.exposes_too_many || alone.exposes_too_many;
    has_own_roles = has_own_roles && checked.spec.keep == joint.keep &&
                    known_columns(checked.spec).empty() && !checked.spec.separately &&
                    std::ranges::is_permutation(checked.spec.secret, joint.secret);
  }
  // A mechanism's own bound says nothing of another secret, or beside other kept columns.
  const bool is_single = made.each.size() == 1;
  if (evidence.check == BoundCheck::kHolds && (!has_own_roles || (is_single && joint.holds))) {
    evidence.check = is_single || joint.holds == true ? together : BoundCheck::kOnlyMeasured;
  }
  evidence.together = only_if(!is_single, together);
  return evidence;
}

Record<AuditedTogether> joint_audit_record() {
  constexpr auto kJoint = &AuditedTogether::joint;
  return Record<AuditedTogether>("", "")
      .field("holds", &AuditedTogether::holds, kAuditHoldsHelp)
      .field("secret", kAt<kJoint, &JointAudit::secret>, kSecretHelp)
      .field("keep", kAt<kJoint, &JointAudit::keep>, kKeepHelp)
      .field("outputs", kAt<kJoint, &JointAudit::outputs>, kOutputsHelp)
      .field("alpha", kAt<kJoint, &JointAudit::alpha>, kAlphaHelp)
      .field("unseen_rows", &AuditedTogether::unseen_rows, kSkippedRowsHelp)
      .object("criterion", &AuditedTogether::bound, criterion_record(), kAuditedBoundHelp)
      .field("joint_holds", kAt<kJoint, &JointAudit::holds>,
             "Whether the bound on the mechanisms together holds; absent if none was given.")
      .object("readers", &AuditedTogether::readers, readers_record(), kReadersHelp)
      .include(kAt<kJoint, &JointAudit::disclosure>, disclosure_record())
      .object("whole_row", kAt<kJoint, &JointAudit::whole_row>, disclosure_record(), kWholeRowHelp)
      .object("weighted", kAt<kJoint, &JointAudit::weighted>, disclosure_record(), kWeightedHelp)
      .object("mechanisms", &AuditedTogether::each,
              Record<Checked>("MechanismAudit", "One of several mechanisms, on its own.")
                  .field("file", &Checked::file, "The path of the mechanism's file.")
                  .include(std::identity(), verdict_record()),
              "In a joint audit: each mechanism's own audit, while the outer figures are joint.");
}

AuditResult audit_together(const Host& host, const AuditRequest& request, const Subject& subject) {
  const JointOptions options{subject.other_secret, audit_bound(request, &subject.specs.front()),
                             request.alpha};
  AuditedTogether made{audit_jointly(*subject.counts, subject.specs, options), options.bound,
                       subject.unseen_rows};
  AuditResult result;
  for (std::size_t m = 0; m < subject.specs.size(); ++m) {
    made.each.emplace_back(check_mechanism(host, subject, m)).file = request.mechanisms[m];
    result.mechanisms.push_back(made.each.back().audit);
  }

  const JointAudit& joint = made.joint;
  Summary summary(
      joint_headline(made.each, joint, options.bound.value_or(subject.specs.front().criterion)));
  describe_joint(summary, subject, made.each, joint);
  made.readers = judge_readers(joint_evidence(made));
  describe_readers(summary, made.readers, host.console().spelling());
  if (std::ranges::any_of(subject.specs, [&](const MechanismSpec& spec) {
        return spec.criterion.alpha.value_or(kDefaultAlpha) != joint.alpha;
      })) {
    summary.note(fmt::format("alpha-lift is at order {} together, and at its own for each file.",
                             joint.alpha));
  }
  std::vector<Message> warnings = subject.warnings;
  if (earlier_releases(subject.specs).size() > subject.specs.size()) {
    warnings.push_back(message(
        "earlier-not-named",
        "a mechanism was designed to follow earlier releases that are not named here, so the "
        "figures for the mechanisms together leave those out. Name their files in {} too",
        option("mechanism")));
  }
  result.outcome =
      conclude(host, fields_of(host, joint_audit_record(), made), summary.str(), warnings);
  result.outcome.passes = made.passes();
  result.joint = std::move(made.joint);
  return result;
}

}  // namespace

std::shared_ptr<const Schema> single_audit_schema() { return single_audit_record().schema(); }
std::shared_ptr<const Schema> joint_audit_schema() { return joint_audit_record().schema(); }

AuditResult audit_mechanisms(const AuditRequest& request, Host& host) {
  const Subject subject = read_subject(request, host);
  const bool asks_more =
      !subject.other_secret.empty() || request.epsilon || request.criterion || request.alpha;
  return subject.specs.size() > 1 || asks_more ? audit_together(host, request, subject)
                                               : audit_one(host, subject);
}

}  // namespace leakbound::app
