#include "release/release_remarks.h"

#include <algorithm>

#include "base/text.h"
#include "base/wording.h"
#include "model/columns.h"
#include "model/several_bounds.h"
#include "release/refusals.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostNamesInFull = 12;

void remark_on_check(const MechanismSpec& spec, Release& release) {
  const auto lacks = [&](const Columns& role) {
    return std::ranges::any_of(role,
                               [&](const auto& name) { return has_column(release.lacking, name); });
  };
  if (lacks(spec.secret)) {
    release.remarks.warnings.push_back(message(
        "secret-lacking", "the table lacks the secret, so the bound could not be checked on it"));
  } else if (lacks(context_columns(spec))) {
    release.remarks.warnings.push_back(
        message("context-lacking",
                "the bound is also about {}, and the table lacks some of that, so the bound could "
                "not be checked on it",
                describe_cells(context_columns(spec))));
  }
  if (!release.audit) {
    return;
  }
  if (spec.survey_weight && lacks({*spec.survey_weight})) {
    release.remarks.warnings.push_back(
        message("survey-weight-lacking",
                "the table lacks the survey weight {}, so the bound was checked for its rows but "
                "not for the weighted population",
                in_quotes(*spec.survey_weight)));
  }
  if (lacks(spec.target)) {
    release.remarks.notes.push_back(message(
        "target-lacking",
        "The table lacks the target {}, so the information shown is about the useful columns.",
        describe_cells(spec.target)));
  }
  if (release.audit->within_sampling_noise) {
    release.remarks.notes.push_back(
        message("excess-within-noise",
                "This table's excess is one that a sample of its size can show by chance, so it "
                "does not contradict the bound for the population."));
  } else if (!release.audit->holds) {
    release.remarks.warnings.push_back(message(kExcessCode,
                                               "the bound does not hold on this table: {}",
                                               describe_excess(spec, *release.audit)));
  }
}

void remark_on_order(const ReleaseOptions& options, Release& release) {
  const Message harm =
      options.publish_id
          ? compose(
                "A row's position, or an id given out in that order, can reveal more than the "
                "bound allows. {} hides the positions, but not what the ids say",
                option("shuffle"))
          : compose(
                "The release keeps that order, so a row's position can reveal more than the bound "
                "allows. Release again with {}, and publish only that file",
                option("shuffle"));
  if (!release.partitioned_by.empty()) {
    release.remarks.warnings.push_back(message("partitions-follow-columns",
                                               "the partitions or files of the table follow {}, "
                                               "and its rows come one file after another. {}",
                                               describe_cells(release.partitioned_by), harm));
  }
  // The order follows whatever the partitions do, and that has been said.
  if (!has_columns(release.partitioned_by, release.grouped_by)) {
    release.remarks.warnings.push_back(message("order-follows-columns",
                                               "the order of the rows follows {}: they are sorted "
                                               "or grouped, or show a trend or a cycle. {}",
                                               release.grouped_by.size() > kMostNamesInFull
                                                   ? listed(release.grouped_by)
                                                   : describe_cells(release.grouped_by),
                                               harm));
  }
}

void remark_on_rows(const MechanismSpec& spec, const ReleaseOptions& options, Release& release) {
  if (release.unseen_rows > 0) {
    release.remarks.warnings.push_back(message(
        "unseen-rows",
        "the guarantee does not cover {} of the {} rows, which have values that the mechanism has "
        "never seen{}",
        release.unseen_rows, release.rows,
        options.unseen == Unseen::kBlank
            ? ". An empty output shows a reader which rows they are, and that can point to a secret"
            : ""));
  }
  remark_on_order(options, release);
  if (options.publish_id) {
    release.remarks.warnings.push_back(
        message("id-published",
                "the id column {} is published. The bound does not cover it: it links each row to "
                "whatever else is known of that person, and to their rows in other releases",
                in_quotes(*options.id)));
  }
  if (release.repeated_id_rows > 0) {
    release.remarks.warnings.push_back(message(
        "ids-repeat",
        "the id in column {} repeats that of an earlier row in {} of the {} rows. The bound is for "
        "one row, and several rows of one person can reveal more together{}{}",
        in_quotes(*options.id), release.repeated_id_rows, release.rows,
        options.key ? "; rows with the same id and the same values get the same output" : "",
        spec.confidence ? ". The confidence assumes independent rows, so it does not hold" : ""));
  }
}

void remark_on_key(const SecretKey& key, Release& release) {
  const std::string name = in_quotes(key.path().native());
  if (key.looks_guessable()) {
    release.remarks.warnings.push_back(message("key-guessable",
                                               "the key {} does not look random, and whoever "
                                               "guesses it can undo the noise; make one with {}",
                                               name, command("key")));
  }
  release.remarks.notes.push_back(message(
      "keep-key-private",
      "Keep the key {} private: whoever has it and the mechanism can undo the noise.{}", name,
      key.is_readable_by_others() ? " Others can read that file now; give it mode 0600." : ""));
}

}  // namespace

Message warn_of_formula(const std::string& cell) {
  return message(
      "cells-run-as-formulas",
      "the release has cells, such as {}, that a spreadsheet runs as formulas when it opens a "
      "CSV file. They are written as they stand. Rename those values in the table, or tell "
      "readers to import the columns as text",
      in_quotes(cell));
}

Message warn_of_index(const Columns& followed) {
  return message(
      "index-follows-columns",
      "the index of the frame follows {}. The release keeps that index, so it can reveal more "
      "than the bound allows. Publish the release without its index, or release again with {}",
      describe_cells(followed), option("shuffle"));
}

void remark_on_small_values(const SmallValues& small, Release& release) {
  if (small.warning) {
    release.remarks.warnings.push_back(*small.warning);
  }
  if (small.stop_a_release && release.republished_records > 0) {
    release.remarks.warnings.push_back(message(
        "records-republished",
        "{} of the {} that only one person has are published whole. Someone who knows a few of a "
        "person's values can look up the rest, and infer the secret from those. The bound does not "
        "cover that",
        with_commas(release.republished_records), counted(release.unique_records, "record")));
  }
}

void remark_on_exposure(const Mechanism& mechanism, const SmallValues& small,
                        const ReleaseOptions& options, bool is_counts, Release& release) {
  const MechanismSpec& spec = mechanism.spec();
  const bool equals_table_without_secret = release.internal.has_true_counts && spec.keep.empty() &&
                                           (options.shuffle || is_counts) && !options.publish_id;
  if (equals_table_without_secret) {
    return;
  }
  if (!small.exposed && !keeps_values_apart(spec)) {
    release.remarks.warnings.push_back(
        message("exposure-unknown",
                "the design's weights do not count people and this table does not give their "
                "secrets, so nothing "
                "shows whether values that few rows hold expose anyone"));
  } else if (const auto told = find_telling_values(mechanism.counts(), spec)) {
    release.remarks.warnings.push_back(message(
        "telling-values",
        "{} of the {} people {} hold a value that all but names their secret, and labels or "
        "shifted counts can show which values those are{}",
        with_commas(told->exposed), with_commas(told->people), told->who,
        !spec.keep.empty() ? Message()
        : release.internal.has_true_counts && !options.publish_id
            ? compose(". With {}, this release would show none of that", option("shuffle"))
            : compose(". {} with {} and {} shows none of that", option("as-values"),
                      option("draw", "exact"), option("shuffle"))));
  }
}

void add_release_remarks(const MechanismSpec& spec, const ReleaseOptions& options,
                         const SecretKey* key, Release& release) {
  if (const auto why = why_revealing(spec.method, spec.criterion)) {
    release.remarks.warnings.insert(
        release.remarks.warnings.begin(),
        message("revealing-mechanism", "THIS RELEASE CAN GIVE SOME PEOPLE'S SECRET AWAY: {}",
                *why));
  }
  remark_on_check(spec, release);
  remark_on_rows(spec, options, release);
  if (key != nullptr) {
    remark_on_key(*key, release);
  }
}

}  // namespace leakbound
