// What was checked, on which files, and how to check it again.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "base/wording.h"
#include "io/input_file.h"
#include "leakbound/version.h"
#include "model/criterion_traits.h"
#include "present/html/markup.h"
#include "present/report/blocks.h"
#include "present/report/forms.h"
#include "present/report/provenance.h"
#include "present/summary/release_facts.h"
#include "present/summary/summary.h"
#include "store/mechanism_format.h"

namespace leakbound::reporting {
namespace {

namespace fs = std::filesystem;
using markup::element;
using markup::Markup;

std::optional<fs::path> table_path(const ReportSubject& subject, const Review& review) {
  std::optional<fs::path> path = subject.table ? subject.table->path : subject.matrix_path;
  const bool is_read = !review.claim.on_stored_counts || subject.release;
  return is_read && path && can_be_read_again(*path) ? path : std::nullopt;
}

std::optional<fs::path> mechanism_path(const ReportSubject& subject) {
  const std::optional<fs::path>& path = subject.mechanism_path;
  return path && (subject.internal.mechanism_is_new
                      ? !is_stream(*path) && *path != "/dev/stdout" && *path != "/dev/null"
                      : can_be_read_again(*path))
             ? path
             : std::nullopt;
}

Markup table_checksum(const ReportSubject& subject, const Review& review) {
  if (const auto path = table_path(subject, review); path && fs::is_regular_file(*path)) {
    return checksum("SHA-256 of " + path->native(), sha256_of_file(*path));
  }
  const bool is_stored = review.claim.on_stored_counts;
  const Counts counts = (is_stored ? subject.mechanism.counts : subject.counts)
                            .value()
                            .select(audited_columns(review.spec));
  return checksum(fmt::format("SHA-256 of the counts of {}{}, not of a file",
                              listed(counts.columns()), is_stored ? " in the mechanism" : ""),
                  sha256_of_counts(counts));
}

Markup mechanism_checksum(const ReportSubject& subject, const Review& review) {
  const std::optional<fs::path> path = mechanism_path(subject);
  if (path && !subject.internal.mechanism_is_new) {
    return checksum("SHA-256 of " + path->native(), sha256_of_file(*path));
  }
  if (!review.certification.mechanism) {
    return "No checksum: it is in no file, and cannot be certified and saved";
  }
  return checksum("SHA-256 of " + (path ? path->native() : "the file that saving it would write"),
                  sha256_of_text(mechanism_text(*review.certification.mechanism)));
}

Markup check_again(const ReportSubject& subject, const Review& review) {
  // A table that lacks the secret cannot be audited.
  const auto table = review.claim.on_stored_counts ? std::nullopt : table_path(subject, review);
  const auto mechanism = mechanism_path(subject);
  const std::string table_word = table ? path_word(*table) : "TABLE";
  std::vector<std::string> words{"leakbound", "audit"};
  std::vector<MessagePart> options;
  if (subject.matrix_path) {
    options.push_back(option("matrix", table_word));
  } else {
    words.push_back(table_word);
  }
  options.push_back(option("mechanism", mechanism ? path_word(*mechanism) : "MECHANISM"));
  if (!review.claim.on_stored_counts && subject.table) {
    std::ranges::move(reading_options(*subject.table), std::back_inserter(options));
  }
  std::ranges::move(words_of(options), std::back_inserter(words));
  if (!review.claim.on_stored_counts && subject.table && subject.table->internal.sheet) {
    words.push_back(as_typed(option("sheet")) + '=' + *subject.table->internal.sheet);
  }
  if (!review.claim.on_stored_counts && review.claim.has_unseen_rows) {
    words.push_back(as_typed(option("skip-unseen")));
  }
  Markup body = element("h3", "To check it again") +
                element("pre", element("code", {{"id", "command"}}, shell_line(words)));
  if (!mechanism) {
    body +=
        note(subject.release && subject.design
                 ? spell(compose("No mechanism was saved, so this release cannot be checked again "
                                 "as it stands. {} keeps one, to name in place of MECHANISM.",
                                 option("save-mechanism")))
                 : "The mechanism is in no file. Save it, and name that in place of MECHANISM.");
  }
  if (!table) {
    body +=
        note(review.claim.on_stored_counts
                 ? "The check was on the counts that the mechanism stores. It cannot prove that "
                   "they are a real table's: name that table in place of TABLE."
                 : "The table is in no file. Save it, and name that in place of TABLE.");
  }
  return body;
}

void describe_rows(Summary& summary, const ReportSubject& subject, const Review& review) {
  summary.add("Checked", rows_or_weight(review.counts.total()));
  describe_exposed_people(summary, review.exposed);
  const auto release = release_of(subject);
  if (!release) {
    return;
  }
  const Release& result = release->result;
  summary.add("Released",
              counted(result.rows, "row") + (release->hides_order() ? ", not in the table's order"
                                                                    : ", in the table's order"));
  describe_draw(summary, review.spec, *release);
  summary.add("Left out", result.left_out.empty() ? "no column" : listed(result.left_out));
}

Markup notes_on_rows(const ReportSubject& subject, const Review& review) {
  Markup notes = note(kExposureLimit);
  if (const auto release = release_of(subject);
      release && release->equals_table_without_secret(review.spec)) {
    notes += note(describe_plain_equivalent(review.spec.useful, codes_useful_columns(review.spec)));
  }
  return notes;
}

Markup facts(const ReportSubject& subject, const Review& review) {
  Summary summary("");
  describe_audit(summary, review.spec, review.audit, &review.before,
                 review.claim.verdict == Verdict::kUncertified);
  if (review.claim.policy) {
    summary.add("Asked for", describe_bound(*review.claim.policy) + ", which is the same bound");
  }
  if (review.spec.confidence) {
    summary.add("Claimed",
                spell(describe_confidence(*review.spec.confidence, review.certification)));
  }
  describe_rows(summary, subject, review);
  // The charts have shown these two.
  const Markup all = facts_of(summary, {"Before", "Now"});
  return fact_list(all + fact("Table", table_checksum(subject, review)) +
                   fact("Mechanism", mechanism_checksum(subject, review)) +
                   fact("Version", fmt::format("leakbound {}", version())));
}

Markup leakage_table(const Review& review) {
  const Criterion& criterion = review.spec.criterion;
  PageTable table{.header = {"Criterion", "Unprotected", "Released"}};
  for (const CriterionTraits& traits : all_criteria()) {
    const std::string name(traits.name);
    std::string label = name_with_unit(name);
    if (traits.takes_order) {
      label += fmt::format(" at alpha {}", criterion.alpha.value_or(kDefaultAlpha));
    }
    table.rows.push_back(
        {label, leakage_text(review.before.disclosure, name), released_leakage_text(review, name)});
  }
  return element("details", element("summary", "Leakage under every criterion") +
                                html_table("Leakage under every criterion", table));
}

}  // namespace

Markup certificate_section(const ReportSubject& subject, const Review& review) {
  return section(
      "certificate", "The certificate",
      paragraph(
          "The verdict was decided on the whole-number weights that a release draws from, in "
          "exact or outward-rounded arithmetic, by code that relies on nothing from the search.") +
          facts(subject, review) + notes_on_rows(subject, review) + leakage_table(review) +
          check_again(subject, review));
}

}  // namespace leakbound::reporting
