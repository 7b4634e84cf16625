#include "present/report/cautions.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "base/wording.h"
#include "certify/same_rows.h"
#include "coding/small_values.h"
#include "design/core/empty_bounds.h"
#include "model/columns.h"
#include "present/report/blocks.h"
#include "present/report/provenance.h"
#include "present/summary/release_facts.h"
#include "present/summary/sentences.h"
#include "release/refusals.h"
#include "store/secret_key.h"

namespace leakbound::reporting {
namespace {

std::vector<Message> standing_cautions(const Claim& claim) {
  std::vector<Message> cautions;
  if (const auto why = why_revealing(claim.method, claim.criterion)) {
    cautions.emplace_back(fmt::format("some people's secret can be given away: {}", *why));
  }
  if (claim.weights_unchecked) {
    cautions.emplace_back(
        "the table lacks the survey weights, so the bound was not checked with them");
  }
  if (claim.published_id) {
    cautions.emplace_back(fmt::format("the id column {} is published, and no bound covers it",
                                      listed({*claim.published_id})));
  }
  return cautions;
}

/// The warnings about a key, without its name or that of its record.
std::vector<Message> key_cautions(const Release& release, const std::filesystem::path& key) {
  std::vector<Message> cautions;
  for (const std::string& warning : release.warnings) {
    std::string text = warning;
    for (const auto& [name, instead] :
         {std::pair(in_quotes(record_path(key).native()), "its record"),
          std::pair(in_quotes(key.native()), "of this release")}) {
      for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name)) {
        text.replace(at, name.size(), instead);
      }
    }
    if (text != warning) {
      cautions.emplace_back(text);
    }
  }
  return cautions;
}

std::vector<Message> release_cautions(const ReportSubject& subject) {
  const Release& release = *subject.release;
  const auto& key = subject.release_options.key;
  std::vector<Message> cautions = key ? key_cautions(release, *key) : std::vector<Message>();
  if (const Columns followed = union_of({release.grouped_by, release.partitioned_by});
      !followed.empty()) {
    cautions.emplace_back(fmt::format(
        "the order of the rows follows {}, so a row's position can reveal more than the bound "
        "allows",
        listed(followed)));
  }
  if (release.repeated_id_rows > 0) {
    cautions.emplace_back(fmt::format(
        "an earlier row's id is repeated in {}, and several rows of one person can reveal more{}",
        counted(release.repeated_id_rows, "row"),
        subject.mechanism.spec.confidence
            ? ". The mechanism's confidence assumes one row for each person, so nothing is "
              "guaranteed for the population"
            : ""));
  }
  std::ranges::copy_if(
      release.remarks.warnings, std::back_inserter(cautions), [&](const Message& warning) {
        return warning.code == "telling-values" || warning.code == "exposure-unknown" ||
               // Without the secret the review is of other rows, and cannot see these two.
               (!release.audit &&
                (warning.code == "population-drift" || warning.code == "learned-from-these-rows"));
      });
  if (release.republished_records > 0) {
    cautions.emplace_back(fmt::format("{}: {}. No figure here measures that",
                                      describe_republished(release), kRepublishedHarm));
  }
  return cautions;
}

/// Each says something of the people in the table.
std::vector<Message> confidential_cautions(const ReportSubject& subject, const Review& review) {
  const MechanismSpec& spec = review.spec;
  std::vector<Message> cautions;
  if (const auto certain = describe_certainty(review.audit.disclosure)) {
    cautions.emplace_back(*certain);
  }
  if (const double raw = review.before.disclosure.leakage.at("mi");
      raw > kSmallestExactBound && review.audit.disclosure.leakage.at("mi") >= raw * (1 - 1e-9)) {
    cautions.emplace_back("a released row reveals as much about the secret as an unprotected one");
  }
  if (review.counts.select(spec.secret).size() == 1) {
    cautions.emplace_back("every row has the same secret, so the check shows nothing");
  }
  if (const auto& stored = subject.mechanism.counts) {
    if (auto warning = warn_of_learned_rows(review.counts, spec, *stored)) {
      cautions.push_back(std::move(*warning));
    }
  }
  for (Message& exposure : warn_of_empty_bounds(review.counts, spec)) {
    cautions.emplace_back(std::move(exposure));
  }
  if (subject.release) {
    std::ranges::move(release_cautions(subject), std::back_inserter(cautions));
  }
  if (review.exposed && review.exposed->are_too_many()) {
    cautions.emplace_back(fmt::format(
        "{} are exposed: few rows hold their value, so the labels and totals of a release can give "
        "their secrets away, whatever the bound",
        describe_exposed(*review.exposed)));
  }
  if (const SmallValues small = find_small_values(review.counts, spec); small.rare_values > 0) {
    cautions.emplace_back(
        fmt::format("{} of the rows have a value that fewer than {} rows hold ({} in all). Labels "
                    "spell out real values, and so show that those people are in the table",
                    percent(small.share_of_rows, Round::kUp), kFewestSafeRows,
                    counted(small.rare_values, "such value")));
  }
  if (review.audit.holds && !review.certification.mechanism) {
    cautions.emplace_back(
        compose("release refuses this file, because {}", review.certification.why_not));
  }
  return cautions;
}

std::string unseen_caution(const ReportSubject& subject, const Review& review) {
  const double unseen = review.unseen.to_double();
  return fmt::format(
      "the guarantee and the figures here leave out {} of the {}, for values that the mechanism "
      "has never seen",
      subject.release ? std::to_string(subject.release->unseen_rows)
                      : percent(unseen / (unseen + review.counts.total().to_double()), Round::kUp),
      subject.release ? counted(subject.release->rows, "released row") : "rows");
}

}  // namespace

std::optional<std::string> describe_certainty(const Disclosure& disclosure) {
  const auto certain = std::ranges::find_if(disclosure.beliefs, [](const Belief& belief) {
    return belief.highest == 1 && belief.prior < 1;
  });
  if (certain == disclosure.beliefs.end()) {
    return std::nullopt;
  }
  return fmt::format("some released values give the secret away: one makes {} certain",
                     subject_of(*certain));
}

std::vector<Message> cautions_of(const ReportSubject& subject, const Review& review,
                                 bool is_public) {
  std::vector<Message> cautions = standing_cautions(review.claim);
  std::vector<Message> confidential;
  // Every figure is wrong if the table was misread.
  if (const auto& table = subject.table;
      table && (table->source || can_be_read_again(table->path))) {
    TableLayout layout = read_layout(*table);
    // They may quote a cell.
    confidential = std::move(layout.remarks.warnings);
    if (!table->weight && has_column(layout.columns, "count")) {
      cautions.emplace_back(
          "each line was taken as one row, though the table has a column 'count'. If it is a table "
          "of counts, this verdict and these figures are wrong");
    }
  }
  if (review.claim.has_unseen_rows) {
    cautions.emplace_back(is_public ? "some rows have values that the mechanism has never seen"
                                    : unseen_caution(subject, review));
  }
  std::ranges::move(confidential_cautions(subject, review), std::back_inserter(confidential));
  return worded_cautions(std::move(cautions), std::move(confidential), is_public);
}

std::vector<Message> worded_cautions(std::vector<Message> cautions,
                                     std::vector<Message> confidential, bool is_public) {
  if (!is_public) {
    std::ranges::move(confidential, std::back_inserter(cautions));
  } else if (!confidential.empty()) {
    cautions.emplace_back(
        "the confidential form of this report has one or more cautions that cannot be shown here. "
        "They may void this verdict, so do not rely on it without them");
  }
  for (Message& caution : cautions) {
    caution = message("caution", "{}.", caution);
    caution.parts.front().text = capitalised(caution.parts.front().text);
  }
  return cautions;
}

}  // namespace leakbound::reporting
