// Each reader has one function below, which gives the verdict and its reason.
//
// A proof for the whole file needs the size of every output's group to be fixed before the draw,
// or the rows to be new to a population's guarantee. An exact draw of labelled groups is as a rule
// only measured, because their expected sizes are not whole numbers. A key needs independent draws,
// so on the design's own table a random mechanism is proven for File or for Repeated, never both.
#include "present/summary/readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/wording.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

struct Ruling {
  Assurance bound;
  Message reason;
  /// Whether the reason says something of the people in the table.
  bool is_confidential = false;
};

Ruling proven(Message scope) { return {Assurance::kProven, std::move(scope)}; }
Ruling only_measured(Message why) { return {Assurance::kMeasured, std::move(why)}; }
Ruling not_given(Message why) { return {Assurance::kNotGiven, std::move(why)}; }
Ruling not_given_in_private(Message why) { return {Assurance::kNotGiven, std::move(why), true}; }

bool has_warning(const Release& release, std::string_view code) {
  return std::ranges::any_of(release.remarks.warnings,
                             [&](const Message& warning) { return warning.code == code; });
}

/// The limits of the proof for one row, which every other proof inherits.
std::string inherited_limits(const Evidence& evidence) {
  return fmt::format("{}{}{}", evidence.is_separate ? ", for each secret column alone" : "",
                     evidence.is_average ? ", but only on average" : "",
                     evidence.has_unseen_rows ? ", except for rows with unseen values" : "");
}

/// For a proof that rests on the confidence alone, since no check on these rows supports it.
std::string borrowed_confidence(const Evidence& evidence) {
  return evidence.confidence && evidence.check != BoundCheck::kHolds
             ? ", at " + confidence_level(*evidence.confidence)
             : "";
}

std::string beyond_kept(const Evidence& evidence) {
  const Columns known = union_of({evidence.keep, evidence.given});
  return known.empty() ? "" : fmt::format(", beyond what is shown by {}", listed(known));
}

Ruling rule_on_row(const Evidence& evidence) {
  if (evidence.check == BoundCheck::kFails ||
      (evidence.check == BoundCheck::kWithinNoise && !evidence.confidence)) {
    return not_given("the bound does not hold on this table");
  }
  if (evidence.release && evidence.release->result.unseen_rows == evidence.release->result.rows) {
    return not_given("the mechanism covers none of these rows");
  }
  if (evidence.check == BoundCheck::kOnlyMeasured) {
    return only_measured("nothing certifies the figures above");
  }
  const char* const stored = evidence.is_learned ? "on the held-out rows" : "on the design's table";
  std::string scope = evidence.on_design_counts ? stored : "on this table";
  if (evidence.confidence) {
    const std::string level = confidence_level(*evidence.confidence);
    scope = evidence.check == BoundCheck::kHolds
                ? fmt::format("{} and, at {}, {}the design's population", scope, level,
                              evidence.is_learned ? "new rows from " : "")
                : fmt::format("at {}, if these rows are {}from the design's population", level,
                              evidence.is_learned ? "new, and " : "");
  } else if (evidence.check != BoundCheck::kHolds) {
    return not_given("the bound could not be checked on this table");
  }
  scope += beyond_kept(evidence) + inherited_limits(evidence);
  if (evidence.release && evidence.release->options.publish_id) {
    scope += ", leaving aside its id";
  } else if (evidence.release && !evidence.release->hides_order()) {
    scope += ", leaving aside its position";
  }
  return proven(scope);
}

/// What lets someone who holds the file go round the bound, however its rows were drawn.
std::optional<Ruling> find_way_round(const Evidence& evidence) {
  const std::optional<MadeRelease>& release = evidence.release;
  if (release && release->options.publish_id) {
    return not_given("no bound covers the published ids");
  }
  if (evidence.exposes_too_many || (release && release->options.allow_small_values &&
                                    has_warning(release->result, "small-values"))) {
    return not_given_in_private("values that few rows hold can give secrets away");
  }
  if (!release) {
    return std::nullopt;
  }
  if (release->options.allow_small_values && has_warning(release->result, "given-columns-expose")) {
    return not_given_in_private("the bound is empty for some rows");
  }
  if (!release->result.grouped_by.empty() || !release->result.partitioned_by.empty()) {
    return not_given_in_private("the order of the rows follows a secret or useful column");
  }
  if (has_warning(release->result, "index-follows-columns")) {
    return not_given_in_private("the frame's index follows a secret or useful column");
  }
  if (release->result.repeated_id_rows > 0) {
    return not_given_in_private("some people have several rows");
  }
  return std::nullopt;
}

/// Why the other rows of a file can tell a reader more than a person's own row does.
Message explain_loose_sizes(const Evidence& evidence) {
  const ReleaseOptions& options = evidence.release->options;
  if (!evidence.given.empty() || evidence.earlier > 0) {
    return "group sizes, among rows that the reader can tell apart, can show who went where";
  }
  if (options.draw == DrawMethod::kExact) {
    return compose(
        "the sizes of its groups could not be fixed beforehand{}",
        has_warning(evidence.release->result, "sizes-not-fixed")
            ? Message()
            : compose("; see {} or {}", option("as-values"), option("keep-distribution")));
  }
  if (evidence.confidence || evidence.release->result.internal.was_learned_from) {
    return "the design saw these very rows";
  }
  return compose("group sizes can show who went where{}",
                 options.key || evidence.is_learned ? Message()
                                                    : compose("; see {}", option("draw", "exact")));
}

Ruling rule_on_file(const Evidence& evidence) {
  if (evidence.is_file_audit) {
    return only_measured("the shares within its groups, and not what labels or order show");
  }
  if (const auto way_round = find_way_round(evidence)) {
    return *way_round;
  }
  if (!evidence.release) {
    return not_given("that depends on how the rows are released");
  }
  if (evidence.has_unseen_rows) {
    return not_given("some rows have unseen values");
  }
  const Release& result = evidence.release->result;
  const bool has_fixed_sizes =
      result.internal.has_fixed_sizes && evidence.check == BoundCheck::kHolds;
  const bool may_be_new_rows = evidence.confidence && !result.internal.is_design_table;
  const auto unproven = [&](Message why) {
    return result.realised ? only_measured(std::move(why)) : not_given(std::move(why));
  };
  if (!has_fixed_sizes && !may_be_new_rows) {
    return unproven(explain_loose_sizes(evidence));
  }
  std::string scope = evidence.is_grouped ? "even one who has the groups"
                                          : "even one who has the mechanism and the counts";
  if (!has_fixed_sizes) {
    scope = fmt::format(
        "at {}, if its rows are new draws from the design's population and the reader lacks their "
        "counts",
        confidence_level(*evidence.confidence));
  }
  // A test that finds no pattern in the order does not prove that there is none.
  return proven(
      compose("{}{}{}{}", scope, beyond_kept(evidence), inherited_limits(evidence),
              evidence.release->hides_order()
                  ? Message()
                  : compose(", if the order of the rows says nothing; see {}", option("shuffle"))));
}

Ruling rule_on_informed(const Evidence& evidence, Assurance for_row) {
  if (evidence.keep.empty() && evidence.given.empty()) {
    return not_given("those values still point to the secret");
  }
  if (const auto way_round = find_way_round(evidence)) {
    return *way_round;
  }
  return {for_row, fmt::format("only if all they know is {}, as {}{}{}",
                               listed(union_of({evidence.keep, evidence.given})),
                               evidence.given.empty() ? "published" : "coded here",
                               borrowed_confidence(evidence), inherited_limits(evidence))};
}

Ruling rule_on_repeated(const Evidence& evidence) {
  // Whoever has two releases has one whole file.
  const std::optional<Ruling> way_round = find_way_round(evidence);
  if (evidence.together == BoundCheck::kHolds) {
    return way_round.value_or(proven("for these mechanisms, at the bound on them together" +
                                     beyond_kept(evidence) + inherited_limits(evidence)));
  }
  if (evidence.together) {
    return evidence.together == BoundCheck::kFails
               ? not_given("the bound on the mechanisms together does not hold")
               : only_measured("no bound was set on the mechanisms together");
  }
  if (evidence.is_grouped) {
    return way_round.value_or(
        evidence.has_repeatable_groups
            ? proven("if both are of this same file, with the same options and version" +
                     beyond_kept(evidence))
            : not_given("the search was stopped, so another run forms other groups"));
  }
  const auto warned = [&](std::string_view code) {
    return evidence.release && has_warning(evidence.release->result, code);
  };
  // After an earlier release, the key is expected to have met another mechanism.
  if (warned("key-changed") || (warned("key-reused") && evidence.earlier == 0)) {
    return not_given_in_private("an earlier release drew everyone differently");
  }
  if (warned("key-guessable")) {
    return not_given_in_private("the key can be guessed");
  }
  if (evidence.earlier > 0) {
    return evidence.check == BoundCheck::kHolds
               ? way_round.value_or(
                     proven(fmt::format("of one person's rows in this release and {}, if each was "
                                        "drawn once, from the cells that this table has{}{}",
                                        counted(evidence.earlier, "earlier release"),
                                        beyond_kept(evidence), inherited_limits(evidence))))
               : not_given("the bound on the releases together could not be checked");
  }
  if (!evidence.release || !evidence.release->options.key) {
    return not_given("together they can reveal far more");
  }
  return way_round.value_or(
      proven("if both have this key and mechanism, and the same ids and values" +
             borrowed_confidence(evidence) + beyond_kept(evidence) + inherited_limits(evidence)));
}

}  // namespace

BoundCheck check_of(const Audit& audit) {
  if (audit.holds) {
    return BoundCheck::kHolds;
  }
  return audit.within_sampling_noise ? BoundCheck::kWithinNoise : BoundCheck::kFails;
}

bool MadeRelease::equals_table_without_secret(const MechanismSpec& spec) const {
  return result.internal.has_true_counts && hides_order() && !options.publish_id &&
         spec.keep.empty();
}

Evidence evidence_of(const MechanismSpec& spec, BoundCheck check,
                     const std::optional<ExposedPeople>& exposed) {
  return {.check = check,
          .keep = spec.keep,
          .given = known_columns(spec),
          .is_separate = spec.separately,
          .earlier = spec.after.size(),
          .is_average = !traits_of(spec.criterion).bounds_each_output,
          .confidence = spec.confidence,
          .is_learned = spec.learned != nullptr,
          .exposes_too_many = exposed && exposed->are_too_many()};
}

Evidence evidence_of(const MechanismSpec& spec, const MadeRelease& release,
                     const std::optional<ExposedPeople>& exposed) {
  const std::optional<Audit>& audit = release.result.audit;
  Evidence evidence =
      evidence_of(spec, audit ? check_of(*audit) : BoundCheck::kImpossible, exposed);
  evidence.has_unseen_rows = release.result.unseen_rows > 0;
  evidence.release.emplace(release);
  if (release.voids_confidence()) {
    evidence.confidence.reset();
  }
  return evidence;
}

ReaderVerdicts judge_readers(const Evidence& evidence, bool is_public) {
  const auto verdict = [&](std::string_view name, std::string_view who, Ruling ruling) {
    return ReaderVerdict{name, who, ruling.bound,
                         is_public && ruling.is_confidential
                             ? Message("the confidential form of this report says why")
                             : std::move(ruling.reason)};
  };
  const Ruling row = rule_on_row(evidence);
  // Each of the other readers sees at least one row.
  const auto at_best = [&](const Ruling& ruling) {
    return row.bound == Assurance::kNotGiven ? row : ruling;
  };
  return {verdict("Row", "a reader of one row", row),
          verdict("File", "a reader of the whole file", at_best(rule_on_file(evidence))),
          verdict("Informed", "a reader who knows some true values",
                  at_best(rule_on_informed(evidence, row.bound))),
          verdict("Repeated", "a reader of two releases", at_best(rule_on_repeated(evidence)))};
}

Message describe_verdict(const ReaderVerdict& verdict) {
  return compose(
      "{}{} for {}{} {}", std::string(kAssuranceNames.at(static_cast<std::size_t>(verdict.bound))),
      verdict.bound == Assurance::kMeasured ? ", not proven," : "", std::string(verdict.who),
      verdict.bound == Assurance::kProven ? "," : ":", verdict.reason);
}

}  // namespace leakbound
