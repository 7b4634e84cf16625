#include "present/report/review.h"

#include "base/wording.h"
#include "certify/same_rows.h"
#include "certify/unprotected.h"
#include "coding/advice.h"
#include "coding/encoder.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"
#include "present/summary/release_facts.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {
namespace {

bool is_unchecked(const ReportSubject& subject) {
  return subject.release && !subject.release->audit;
}

Verdict verdict_of(const ReportSubject& subject, const Review& review) {
  const bool lacks_confidence = review.spec.confidence && !review.certification.mechanism;
  if (!review.audit.holds) {
    return review.audit.within_sampling_noise ? Verdict::kWithinNoise : Verdict::kFails;
  }
  if (lacks_confidence) {
    return Verdict::kUncertified;
  }
  return is_unchecked(subject) ? Verdict::kUnchecked : Verdict::kHolds;
}

/// From the mechanism's epsilon, since the problem's may have been searched for.
std::optional<Criterion> policy_of(const ReportSubject& subject, const Criterion& bound) {
  const CriterionAlias* alias =
      subject.problem ? find_alias(subject.problem->criterion.name) : nullptr;
  if (alias == nullptr) {
    return std::nullopt;
  }
  // A bound that came through a logarithm is shown without the error of that round trip.
  const double asked = alias->from_epsilon(bound.epsilon);
  return Criterion{std::string(alias->name),
                   alias->is_exact ? asked : to_digits(asked, 12, Round::kNearest)};
}

/// Every column of the release, in order.
Columns released_columns(const ReportSubject& subject, const Claim& claim) {
  const MechanismSpec& spec = subject.mechanism.spec;
  Columns columns = union_of({spec.keep, spec.columns});
  if (claim.published_id) {
    columns.insert(columns.begin(), unused_name(*claim.published_id, columns));
  }
  if (const auto& table = subject.table; subject.release && table && table->weight) {
    columns.push_back(unused_name(table->header ? *table->weight : "count", columns));
  }
  return columns;
}

Evidence evidence_for(const ReportSubject& subject, const Review& review) {
  const auto release = release_of(subject);
  Evidence evidence = release ? evidence_of(review.spec, *release, review.exposed)
                              : evidence_of(review.spec, check_of(review.audit), review.exposed);
  evidence.on_design_counts = review.claim.on_stored_counts;
  evidence.has_unseen_rows = review.claim.has_unseen_rows;
  if (!review.claim.is_confidence_certified) {
    evidence.confidence.reset();
  }
  return evidence;
}

Claim claim_of(const ReportSubject& subject, const Review& review) {
  const MechanismSpec& spec = review.spec;
  Claim claim{.verdict = verdict_of(subject, review),
              .secret = spec.secret,
              .useful = named_useful(spec),
              .keep = spec.keep,
              .target = spec.target,
              .priority = spec.priority,
              .criterion = spec.criterion,
              .policy = policy_of(subject, spec.criterion),
              .method = spec.method,
              .reads_secret = has_columns(spec.reads, spec.secret),
              .releases_values =
                  spec.columns == spec.useful && (subject.problem || releases_real_values(spec)),
              .confidence = spec.confidence,
              .is_confidence_certified = spec.confidence && review.certification.mechanism,
              .survey_weight = spec.survey_weight,
              .weights_unchecked = spec.survey_weight != subject.mechanism.spec.survey_weight,
              .coded_secret_limits = spell_each(coded_secret_limits(spec.coding, spec.secret)),
              .on_stored_counts = !subject.counts || is_unchecked(subject),
              .has_unseen_rows = review.unseen != Weight()};
  claim.assumes_largest_weight =
      claim.is_confidence_certified && subject.mechanism.spec.survey_weight;
  claim.is_learned = spec.learned != nullptr;
  claim.given = known_columns(spec);
  claim.is_separate = spec.separately;
  claim.earlier_releases = spec.after.size();
  claim.codes_useful_columns = codes_useful_columns(spec);
  if (const auto release = release_of(subject)) {
    const ReleaseOptions& options = release->options;
    claim.has_unseen_rows = release->result.unseen_rows > 0;
    claim.shuffled = release->hides_order();
    claim.published_id = options.publish_id ? options.id : std::nullopt;
    claim.draw = options.draw;
    // To vouch for the counts of a release with small values would give those away.
    claim.equals_table_without_secret =
        release->equals_table_without_secret(spec) && options.draw == DrawMethod::kExact &&
        !options.allow_small_values && release->result.unique_records == 0;
  }
  if (const auto& record = subject.internal.record) {
    claim.date = record->date;
  }
  claim.released_columns = released_columns(subject, claim);
  return claim;
}

Coverage covered_rows(const Counts& counts, const MechanismSpec& spec,
                      const Certification& certification, bool skip_unseen) {
  Coverage rows = coverage(counts.select(audited_columns(spec)), {spec});
  if (skip_unseen) {
    leave_out_uncovered(rows, spec, certification);
  }
  if (rows.unseen.size() > 0 && (rows.seen.size() == 0 || !skip_unseen)) {
    throw InputError(
        message("unseen-values", "{}. Design again on this table{}", rows.first_unseen_as_data,
                rows.seen.size() == 0
                    ? ""
                    : compose(", or give {} to report on the rest", option("skip-unseen"))));
  }
  return rows;
}

}  // namespace

std::optional<MadeRelease> release_of(const ReportSubject& subject) {
  if (!subject.release) {
    return std::nullopt;
  }
  return MadeRelease{*subject.release, subject.release_options,
                     subject.table && subject.table->weight};
}

Review review(const ReportSubject& subject, bool skip_unseen, const Mechanism* certified) {
  const std::optional<Counts>& stored = subject.mechanism.counts;
  const std::optional<Counts>& source =
      subject.counts && !is_unchecked(subject) ? subject.counts : stored;
  if (!source) {
    throw InputError("the mechanism stores no counts, so its report needs a table");
  }
  MechanismSpec spec = checkable_part(subject.mechanism.spec, source->columns());
  Certification certification;
  if (certified != nullptr) {
    certification = {.mechanism = *certified, .on_stored_counts = true};
  } else if (stored) {
    certification = try_to_certify(*stored, subject.mechanism.spec, true);
  }
  Coverage covered = covered_rows(*source, spec, certification, skip_unseen || subject.release);
  if (!stored) {
    certification = try_to_certify(covered.seen, spec, false);
  }

  Counts coded = recode(covered.seen, spec.coding);
  Review result{.spec = std::move(spec),
                .given = std::move(covered.seen),
                .counts = std::move(coded),
                .unseen = covered.unseen.total(),
                .certification = std::move(certification)};
  const std::optional<Mechanism>& mechanism = result.certification.mechanism;
  result.audit = mechanism && mechanism->counts() == result.counts
                     ? mechanism->certificate()
                     : audit_later_table(result.given, result.spec, result.certification);
  result.before = inspect_unprotected(result.counts, result.spec);
  if (!subject.problem && !releases_real_values(result.spec)) {
    // A generalisation does not try to leave rows as they were.
    result.audit.unchanged.reset();
  }
  if (const auto release = release_of(subject);
      (release && release->voids_confidence()) ||
      (stored && warn_of_learned_rows(result.given, result.spec, *stored))) {
    result.spec.confidence.reset();
    result.audit.within_sampling_noise = false;
  }
  result.exposed = find_exposed_people(stored ? recode(*stored, result.spec.coding) : result.counts,
                                       result.spec, subject.release ? &result.counts : nullptr);
  result.claim = claim_of(subject, result);
  const Evidence evidence = evidence_for(subject, result);
  result.readers = judge_readers(evidence);
  result.claim.readers = judge_readers(evidence, true);
  return result;
}

}  // namespace leakbound::reporting
