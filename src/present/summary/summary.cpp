#include "present/summary/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "base/message.h"
#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"
#include "coding/encoder.h"
#include "coding/small_values.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"
#include "present/summary/sentences.h"

namespace leakbound {
namespace {

const char* verdict_words(const Audit& audit, bool lacks_confidence) {
  if (lacks_confidence && audit.holds) {
    return "holds on this table alone";
  }
  if (audit.within_sampling_noise) {
    return "exceeded on this table, within sampling noise";
  }
  return audit.holds ? "certified" : "DOES NOT HOLD";
}

std::vector<std::string> describe_utility(const MechanismSpec& spec, const Audit& audit) {
  const std::string kept = figure(audit.information_bits);
  const std::string raw = figure(audit.raw_information_bits);
  const std::string about = spec.target.empty() ? "" : " about " + listed(spec.target);
  std::string bits = fmt::format("{} of {} bits{}", kept, raw, about);
  if (audit.information_bits > audit.raw_information_bits && kept != raw) {
    bits = fmt::format("{} bits{}; the true values hold {}, and the secret adds the rest", kept,
                       about, raw);
  } else if (audit.raw_information_bits > 0) {
    // A loss of a few units of weight is not worth ten decimals.
    constexpr double kSteps = 1e5;
    const double share = audit.information_bits / audit.raw_information_bits;
    bits += fmt::format(" ({})", percent(std::round(share * kSteps) / kSteps));
  }
  if (!audit.unchanged || (*audit.unchanged == 0 && !releases_real_values(spec))) {
    return {bits};
  }
  return {fmt::format("{} of rows are expected to stay unchanged", percent(*audit.unchanged)),
          bits};
}

/// The greatest parity that the bound allows, where that does not depend on the prior.
std::optional<double> parity_allowed_by(const Criterion& criterion) {
  const double epsilon = std::max(criterion.epsilon, kSmallestExactBound);
  switch (traits_of(criterion).id) {
    case CriterionId::kParity:
      return std::min(epsilon, 1.0);
    case CriterionId::kLdp:
      return std::tanh(epsilon / 2);
    case CriterionId::kLift:
      return std::tanh((std::max(criterion.epsilon_lower.value_or(epsilon), kSmallestExactBound) +
                        std::max(criterion.epsilon_upper.value_or(epsilon), kSmallestExactBound)) /
                       2);
    default:
      return std::nullopt;
  }
}

std::string within_each_value(const Columns& known) {
  return known.empty() ? "" : ", within each value of " + listed(known);
}

void describe_in_plain_units(Summary& summary, const MechanismSpec& spec, const Audit& audit,
                             bool lacks_confidence) {
  const Columns known = union_of({spec.keep, known_columns(spec)});
  describe_parity(summary, audit.disclosure, known);
  if (const auto allowed = parity_allowed_by(spec.criterion);
      allowed && spec.confidence && !lacks_confidence &&
      (audit.holds || audit.within_sampling_noise)) {
    summary.add("New rows", fmt::format("at {}, {}{}", confidence_level(*spec.confidence),
                                        describe_parity(*allowed), within_each_value(known)));
  }
  if (audit.target_parity) {
    summary.add(
        "Target",
        fmt::format(
            "whoever trains a model has {} too, which alone gives a balanced accuracy of {}{}",
            listed(spec.target), percent((1 + *audit.target_parity) / 2),
            !audit.whole_row && audit.disclosure.beliefs.size() <= 2
                ? ""
                : " between the two secret values that it tells apart best"));
  }
}

}  // namespace

std::string describe_parity(double parity) {
  // Rounding up must not turn the 0.05 that was asked for into 5.1%, or dust into a figure.
  const double shown = std::round(parity * 1e8) / 1e8;
  return fmt::format(
      "no classifier's parity gap exceeds {}, and no attacker's balanced accuracy {}",
      percent(shown, Round::kUp), percent((1 + shown) / 2, Round::kUp));
}

void describe_parity(Summary& summary, const Disclosure& disclosure, const Columns& keep) {
  summary.add("Parity", fmt::format("from one of these rows, {}{}",
                                    describe_parity(disclosure.leakage.at("parity")),
                                    within_each_value(keep)));
}

std::string measured_leakage(const Criterion& criterion, const Audit& audit) {
  const double leakage = audit.disclosure.leakage.at(criterion.name);
  const double limit = std::max(criterion.epsilon, kSmallestExactBound);
  const bool looks_above = std::strtod(figure(leakage).c_str(), nullptr) > limit;
  if (audit.holds) {
    return figure(leakage, looks_above ? Round::kDown : Round::kNearest);
  }
  return figure(leakage, leakage > limit && !looks_above ? Round::kUp : Round::kNearest);
}

bool releases_real_values(const MechanismSpec& spec) {
  if (spec.columns != spec.useful) {
    return false;
  }
  for (std::size_t column = 0; column < spec.useful.size(); ++column) {
    const auto read = std::ranges::find(spec.reads, spec.useful[column]);
    // A bin may be released as a number within it.
    if (read == spec.reads.end() || spec.coding.contains(*read)) {
      continue;
    }
    std::set<std::string_view> values;
    for (const KernelRow& row : spec.kernel) {
      values.insert(row.input[static_cast<std::size_t>(read - spec.reads.begin())]);
    }
    if (!std::ranges::all_of(spec.outputs,
                             [&](const Cells& cells) { return values.contains(cells[column]); })) {
      return false;
    }
  }
  return true;
}

std::string rows_or_weight(const Weight& total) {
  const auto rows = total.count();
  return rows ? counted(*rows, "row") : "a weight of " + figure(total.to_double());
}

std::string describe_bound(const Criterion& criterion) {
  const double lower = criterion.epsilon_lower.value_or(criterion.epsilon);
  const double upper = criterion.epsilon_upper.value_or(criterion.epsilon);
  std::string text = fmt::format("{} at most {}{}", criterion.name, criterion.epsilon,
                                 unit_suffix(criterion.name));
  if (lower != criterion.epsilon || upper != criterion.epsilon) {
    text = fmt::format("lift at most {} downwards and {} upwards", lower, upper);
  } else if (criterion.alpha) {
    text += fmt::format(" at alpha {}", *criterion.alpha);
  }
  for (const auto& [column, own] : criterion.epsilon_of) {
    text += own < criterion.epsilon ? fmt::format(" ({} for {})", own, listed({column})) : "";
  }
  if (criterion.max_outputs) {
    text += " with at most " + counted(*criterion.max_outputs, "output");
  }
  return text;
}

std::string describe_loss_gap(double loss, double least) {
  return fmt::format("not proven optimal: no mechanism loses less than {}, a gap of {}",
                     figure(least, Round::kDown), figure(loss - least, Round::kUp));
}

std::string describe_information_gap(double kept, double most) {
  return fmt::format("not proven optimal: no mechanism keeps more than {} bits, a gap of {}",
                     figure(most, Round::kUp), percent(most > 0 ? 1 - kept / most : 0, Round::kUp));
}

void Summary::add(std::string_view label, const std::vector<std::string>& lines) {
  if (!lines.empty()) {
    facts_.push_back({std::string(label), lines});
  }
}

void Summary::note(const std::string& sentence) {
  const std::string line = "- " + printable(sentence) + '\n';
  if (notes_.find(line) == std::string::npos) {
    notes_ += line;
  }
}

std::string Summary::str() const {
  std::string facts;
  for (const Fact& fact : facts_) {
    std::string_view label = fact.label;
    for (const std::string& line : fact.lines) {
      facts += fmt::format("  {:<10}{}\n", label, printable(line));
      label = "";
    }
  }
  std::string text = printable(headline_) + '\n';
  for (const std::string& part : {facts, notes_}) {
    text += part.empty() ? "" : '\n' + part;
  }
  return text;
}

std::vector<std::string> describe_exposure(const Disclosure& before) {
  return describe_beliefs(before.beliefs, values_to_show(before.beliefs), false);
}

std::vector<std::string> describe_protection(const Disclosure& now) {
  return describe_beliefs(now.beliefs, values_to_show(now.beliefs), true);
}

std::string describe_whole_row(const MechanismSpec& spec) {
  std::vector<std::string> parts;
  if (!spec.keep.empty()) {
    parts.push_back("with " + listed(spec.keep));
  }
  if (const Columns known = known_columns(spec); !known.empty()) {
    parts.push_back("for a reader who does not know " + listed(known));
  }
  if (spec.separately) {
    parts.emplace_back("for the secret columns together");
  }
  if (!spec.after.empty()) {
    parts.emplace_back("without the earlier releases");
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void describe_context(Summary& summary, const Columns& known,
                      const std::vector<MechanismSpec>& earlier) {
  if (!known.empty()) {
    summary.add("Given", listed(known) + " (taken as known to the reader)");
  }
  std::vector<std::string> lines;
  lines.reserve(earlier.size());
  for (const MechanismSpec& spec : earlier) {
    lines.push_back(
        fmt::format("a release of {}, which the bound covers too", listed(spec.useful)));
  }
  summary.add("After", lines);
}

void describe_audit(Summary& summary, const MechanismSpec& spec, const Audit& audit,
                    const Inspection* before, bool lacks_confidence) {
  const Criterion& criterion = spec.criterion;
  summary.add("Secret", listed(spec.secret) + (spec.separately ? ", each on its own" : ""));
  const char* const value_noun = releases_real_values(spec) ? "real value" : "label";
  std::string outputs =
      "released as " + counted(spec.keep.empty() ? audit.outputs : spec.outputs.size(),
                               audit.unchanged ? value_noun : "group");
  std::string measured = measured_leakage(criterion, audit);
  if (before != nullptr) {
    outputs =
        counted(before->useful_values, spec.learned ? "learned cell" : "value") + ", " + outputs;
  }
  // What cells reveal would pass for what the true values do, which can be much more.
  const bool shows_before = before != nullptr && !spec.learned;
  if (shows_before) {
    measured += ", and was " + figure(before->disclosure.leakage.at(criterion.name));
  }
  summary.add("Useful", fmt::format("{} ({})", listed(named_useful(spec)), outputs));
  if (!spec.keep.empty()) {
    const bool is_coded = std::ranges::any_of(
        spec.keep, [&](const std::string& name) { return spec.coding.contains(name); });
    summary.add("Beside", listed(spec.keep) +
                              (is_coded ? " (published as coded)" : " (published unchanged)"));
  }
  describe_context(summary, known_columns(spec), spec.after);
  if (spec.method != "optimal") {
    summary.add("Method", spec.method);
  }
  summary.add("Coding", describe_coding(spec.coding));
  if (shows_before) {
    summary.add("Before", describe_exposure(before->disclosure));
  }
  // The same values before and after, so that the two can be compared.
  const auto shown =
      values_to_show((before != nullptr ? before->disclosure : audit.disclosure).beliefs);
  summary.add("Now", describe_beliefs(audit.disclosure.beliefs, shown, true));
  summary.add("Bound", fmt::format("{}: {} (it is {})", describe_bound(criterion),
                                   verdict_words(audit, lacks_confidence), measured));
  std::vector<std::string> each;
  each.reserve(audit.each_secret.size());
  for (const auto& [column, own] : audit.each_secret) {
    each.push_back(fmt::format("{} is {} for {}", criterion.name,
                               figure(own.leakage.at(criterion.name)), listed({column})));
  }
  summary.add("Each", each);
  describe_in_plain_units(summary, spec, audit, lacks_confidence);
  if (audit.weighted) {
    summary.add("Weighted", fmt::format("{} is {} with the weights in {}{}", criterion.name,
                                        figure(audit.weighted->leakage.at(criterion.name)),
                                        listed({*spec.survey_weight}),
                                        audit.holds ? "; the bound covers both" : ""));
  }
  if (audit.priority) {
    summary.add("Priority",
                fmt::format("an output tells {} bits about {}, and {} about the rest: {}",
                            figure(audit.priority->priority_bits), listed(spec.priority),
                            figure(audit.priority->other_bits),
                            audit.priority->holds ? "certified" : "DOES NOT HOLD"));
  }
  if (audit.whole_row) {
    const std::vector<Belief>& beliefs = audit.whole_row->beliefs;
    std::vector<std::string> lines = describe_beliefs(beliefs, values_to_show(beliefs), true);
    lines.insert(lines.begin(),
                 fmt::format("{}, {} is {}; nothing bounds that", describe_whole_row(spec),
                             criterion.name, figure(audit.whole_row->leakage.at(criterion.name))));
    summary.add("Whole row", lines);
  }
  std::vector<std::string> kept = describe_utility(spec, audit);
  kept.back() += spec.learned ? ", of what the learned cells hold" : "";
  summary.add("Kept", kept);
}

void describe_exposed_people(Summary& summary, const std::optional<ExposedPeople>& exposed) {
  if (!exposed) {
    summary.add("Exposed", "not known, since the weights do not count people");
    return;
  }
  const std::string people = describe_exposed(*exposed);
  summary.add("Exposed", fmt::format("{}{} by values that few rows hold{}", people,
                                     people.ends_with(',') ? "" : ",",
                                     exposed->are_too_many() ? ": TOO MANY" : ""));
  summary.note(kExposureLimit);
}

void describe_readers(Summary& summary, const ReaderVerdicts& readers, const Spelling& spelling) {
  for (const ReaderVerdict* reader : readers.all()) {
    summary.add(reader->name, spell(describe_verdict(*reader), spelling));
  }
}

void describe_limits(Summary& summary, const MechanismSpec& spec, const Audit& audit,
                     std::string_view table) {
  const Criterion& criterion = spec.criterion;
  if (std::min({criterion.epsilon, criterion.epsilon_lower.value_or(criterion.epsilon),
                criterion.epsilon_upper.value_or(criterion.epsilon)}) <= kSmallestExactBound) {
    summary.note("A bound of 1e-9 or less holds to 1e-9, not exactly.");
  }
  if (!traits_of(criterion).bounds_each_output) {
    summary.note(fmt::format(
        "{} weighs each output by how often it occurs, so one output may reveal much more.",
        criterion.name));
  }
  if (has_columns(spec.reads, spec.secret)) {
    summary.note(fmt::format(
        "The mechanism reads the secret. Someone who already knows a person's {} learns "
        "I(S;U|Y) = {} bits more about it from the released value; the bound does not cover that.",
        spec.learned ? "learned cell" : "true " + listed(spec.useful),
        figure(audit.extra_leakage_given_useful_bits)));
  }
  if (!spec.keep.empty()) {
    summary.note(fmt::format(
        "The bound is on what the released value adds to {}. What that reveals by itself is "
        "published with it.",
        listed(spec.keep)));
  }
  if (const Columns known = known_columns(spec); !known.empty()) {
    summary.note(fmt::format(
        "The bound is on what the released value adds to {0}. To a reader who does not know that, "
        "the value may show {0}, and so all that it tells of the secret.",
        listed(known)));
  }
  if (spec.separately) {
    summary.note(
        "Each secret column is bounded on its own. Their combinations are not protected, and nor "
        "is one of them from a reader who knows another.");
  }
  for (const Message& limit : coded_secret_limits(spec.coding, spec.secret)) {
    summary.note(spell(limit));
  }
  const auto& beliefs = audit.disclosure.beliefs;
  const auto certain = std::ranges::find_if(
      beliefs, [](const Belief& belief) { return belief.highest == 1 && belief.prior < 1; });
  if (certain != beliefs.end()) {
    summary.note(
        fmt::format("SOME RELEASED VALUES GIVE THE SECRET AWAY: one makes {} certain. Criterion "
                    "lift rules that out.",
                    subject_of(*certain)));
  }
  if (spec.confidence && spec.learned) {
    summary.note(kLearnedConfidenceLimits);
  } else if (spec.confidence) {
    summary.note(
        "The confidence holds only for independently drawn rows, and for people whose values the "
        "design's rows showed. The chances and the leakage above are the table's own.");
  }
  if (audit.holds || audit.within_sampling_noise) {
    const std::string scope =
        spec.confidence
            ? fmt::format("the population that the design's rows were drawn from, at {}",
                          confidence_level(*spec.confidence))
            : fmt::format("{}, not its population", table);
    summary.note(fmt::format(
        "The bound is for {}. Each proof is for that reader alone: someone with both the whole "
        "file and true values, or with other columns, can learn much more.",
        scope));
  }
}

void note_disclosure(Summary& summary, const std::vector<std::string>& files) {
  if (!files.empty()) {
    summary.note(fmt::format(
        "Keep the {} private: {} P(S|y), what each true value says about the secret.",
        fmt::join(files, " and the "), files.size() == 1 ? "it discloses" : "they disclose"));
  }
}

}  // namespace leakbound
