#include "app/commands/release_result.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "app/results/summaries.h"
#include "base/text.h"
#include "base/wording.h"
#include "certify/later_table.h"
#include "coding/rules.h"
#include "design/core/constant_secret.h"
#include "design/core/shifted_values.h"
#include "leakbound/joint_audit.h"
#include "present/summary/release_facts.h"

namespace leakbound::app {
namespace {

void describe_rows(Summary& summary, const Host& host, const ReleaseRequest& request,
                   const Release& result) {
  const ReleaseOptions& options = request.options;
  if (result.unseen_rows > 0) {
    summary.add(
        "Unseen",
        host.spell(compose(
            "{} outside the guarantee ({}), under {}; the figures above leave them out",
            counted(result.unseen_rows, "row"),
            percent(static_cast<double>(result.unseen_rows) / static_cast<double>(result.rows)),
            option("unseen", options.unseen == Unseen::kBlank ? "blank" : "random"))));
  }
  if (options.shuffle) {
    summary.add("Order",
                request.table.weight ? "the mechanism's, as for any table of counts" : "shuffled");
  }
  summary.add("Left out", result.left_out.empty() ? "no column" : listed(result.left_out));
}

void describe_companions(Summary& summary, const ReleaseRequest& request) {
  std::vector<std::string> private_files;
  if (request.save_mechanism) {
    summary.add("Mechanism", in_quotes(request.save_mechanism->native()));
    private_files.emplace_back("mechanism file");
  }
  if (request.codebook) {
    summary.add("Codebook", in_quotes(request.codebook->native()));
    private_files.emplace_back("codebook");
  }
  note_disclosure(summary, private_files);
}

/// The mechanism as the release's audit took it, and with only the claims that still stand.
MechanismSpec as_audited(MechanismSpec spec, const MadeRelease& release) {
  const Release& result = release.result;
  if (result.audit &&
      std::ranges::find_first_of(spec.target, result.lacking) != spec.target.end()) {
    spec.target.clear();
  }
  if (release.voids_confidence()) {
    spec.confidence.reset();
  }
  return spec;
}

std::optional<ExposedPeople> exposed_by(const Released& released, const MechanismSpec& spec) {
  const Counts& design = released.mechanism.counts();
  const std::optional<Counts>& rows = released.release.counts;
  if (!rows || counts_rows(design)) {
    return find_exposed_people(design, spec);
  }
  const Counts covered =
      recode(coverage(*rows, {checkable_part(spec, rows->columns())}).seen, spec.coding);
  return find_exposed_people(design, spec, &covered);
}

/// A new design has already given some of the warnings of its release.
void add_new_warnings(const Release& result, std::vector<Message>& warnings) {
  for (const Message& warning : result.remarks.warnings) {
    const auto says_the_same = [&](const Message& given) {
      return given == warning || (given.code == kConstantSecretCode && given.code == warning.code);
    };
    if (std::ranges::none_of(warnings, says_the_same)) {
      warnings.push_back(warning);
    }
  }
}

struct MeasuredRelease {
  const Released* released;
  Measurement measurement;
  bool equals_table_without_secret = false;
};

Record<MeasuredRelease> release_record() {
  constexpr auto kReleased = &MeasuredRelease::released;
  return Record<MeasuredRelease>("ReleaseFields", "The figures of a release.")
      .nullable("output", kAt<kReleased, &Released::output>, kOutputHelp)
      .include(kAt<kReleased, &Released::release>, rows_record())
      .one_of("draw",
              kAt<kReleased, &Released::request, &ReleaseRequest::options, &ReleaseOptions::draw>,
              {"independent", "exact"},
              "Whether each row was drawn by itself, or the rows of each output were counted out "
              "first.")
      .field("equals_table_without_secret", &MeasuredRelease::equals_table_without_secret,
             "Whether the release is the true useful columns, in another order.")
      .include(&MeasuredRelease::measurement, measurement_record())
      .include(kAt<kReleased, &Released::found>, search_record())
      .field("mechanism", kAt<kReleased, &Released::request, &ReleaseRequest::save_mechanism>,
             "The path that this run saved the mechanism to; absent if it saved none.")
      .field("codebook", kAt<kReleased, &Released::request, &ReleaseRequest::codebook>,
             "The path that the codebook was written to; absent if none was asked for.")
      .include(kAt<kReleased, &Released::reports>, written_reports_record());
}

}  // namespace

std::string release_headline(const Release& result, const std::optional<std::string>& output) {
  std::string text = "Released " + counted(result.rows, "row");
  if (output) {
    text += " to " + (output == "-" ? "standard output" : in_quotes(*output));
  }
  text += '.';
  if (!result.audit) {
    text += fmt::format(
        " The bound could not be checked on this table, which {}; the figures are for the table "
        "that the mechanism was designed on.",
        result.unseen_rows == result.rows
            ? "has no row that it covers"
            : "lacks the secret, or another column that the bound is about");
  }
  return text;
}

Record<Release> rows_record() {
  const auto from_audit = [](bool Audit::*member) {
    return [member](const Release& it) {
      return it.audit ? std::optional(*it.audit.*member) : std::nullopt;
    };
  };
  return Record<Release>("ReleasedRows", "What became of the rows.")
      .field("rows", &Release::rows,
             "How many rows were released; for a table of counts, their sum.")
      .field("unseen_rows", &Release::unseen_rows,
             "How many of the rows had values new to the mechanism, and are outside the guarantee.")
      .field("repeated_id_rows", &Release::repeated_id_rows,
             "How many rows have the id of an earlier row; 0 without an id column.")
      .field(
          "unique_records", &Release::unique_records,
          "How many rows have kept and useful cells that no other has; 0 for a learned mechanism.")
      .field("republished_records", &Release::republished_records,
             "How many of the unique records stand whole in the release.")
      .field("left_out", &Release::left_out, "The table's columns that were not released.")
      .field(
          "lacking", &Release::lacking,
          "The mechanism's columns that the table lacks, such as the secret or the survey weight.")
      .field("grouped_by", &Release::grouped_by,
             "The secret and useful columns that the order of the rows was found to follow.")
      .field("partitioned_by", &Release::partitioned_by,
             "The secret and useful columns that the table's partitions or files were found to "
             "follow.")
      .field("release_notes", kAt<&Release::remarks, &Remarks::notes>,
             "Sentences on what was special about this release.")
      .field(
          "checked_on_table", [](const Release& it) { return it.audit.has_value(); },
          "Whether the bound could be checked on these rows; if not, the figures are the design's.")
      .nullable("holds", from_audit(&Audit::holds),
                "Whether the bound holds on these rows; None when it could not be checked on them.")
      .nullable("within_sampling_noise", from_audit(&Audit::within_sampling_noise),
                "Whether a population's bound fails here only by what chance explains; None if "
                "unchecked.")
      .nullable_object(
          "realised", &Release::realised,
          Record<Realised>("Realised", "What the groups of one release show, as drawn.")
              .field("leakage", kAt<&Realised::disclosure, &Disclosure::leakage>,
                     "By criterion, the leakage if the file's shares were the chances; no bound "
                     "covers it.")
              .field("groups", &Realised::groups,
                     "How many combinations of kept cells and outputs were drawn.")
              .field("smallest_group_rows", &Realised::smallest_group_rows,
                     "How many rows the smallest of those groups has."),
          "What the groups show as drawn; None for balanced groups, or rows that were not "
          "checked.");
}

std::shared_ptr<const Schema> release_schema() { return release_record().schema(); }

Outcome conclude_release(const Host& host, const Released& released,
                         std::vector<Message> warnings) {
  const Release& result = released.release;
  const ReleaseRequest& request = *released.request;
  const std::optional<Found>& found = released.found;
  const MadeRelease made{result, request.options, request.table.weight.has_value()};
  const MechanismSpec spec = as_audited(released.mechanism.spec(), made);
  const Audit& audit = result.audit ? *result.audit : released.mechanism.certificate();
  const Inspection* before = found ? &found->before : nullptr;
  const auto exposed = exposed_by(released, spec);
  const MeasuredRelease measured{
      &released,
      {&spec, &audit, before, exposed, judge_readers(evidence_of(spec, made, exposed))},
      made.equals_table_without_secret(spec)};

  Summary summary(release_headline(result, released.output));
  describe_audit(summary, spec, audit, before);
  if (found) {
    describe_search(summary, host, *found);
    append(warnings, found->design.remarks.warnings);
  } else if (releases_real_values(spec)) {
    if (auto warning = warn_of_shifted_values(released.mechanism.counts(), spec)) {
      warnings.push_back(std::move(*warning));
    }
  }
  describe_exposed_people(summary, exposed);
  describe_readers(summary, measured.measurement.readers, host.console().spelling());
  describe_draw(summary, spec, made);
  describe_rows(summary, host, request, result);
  if (measured.equals_table_without_secret) {
    summary.note(describe_plain_equivalent(spec.useful, codes_useful_columns(spec)));
  }
  describe_limits(summary, spec, audit, result.audit ? "this table" : "that table");
  for (const Message& note : result.remarks.notes) {
    summary.note(host.spell(note));
  }
  describe_companions(summary, request);
  describe_reports(summary, released.reports);
  add_new_warnings(result, warnings);
  return conclude(host, fields_of(host, release_record(), measured), summary.str(),
                  std::move(warnings));
}

void withdraw_population_claims(Released& released) {
  Release& result = released.release;
  if (!MadeRelease{result, released.request->options}.voids_confidence()) {
    return;
  }
  const auto drop_claims = [](auto& part) {
    std::erase_if(part.remarks.notes, [](const Message& note) {
      return note.code.starts_with("confidence-") || note.code == "excess-within-noise";
    });
    spell_remarks(part);
  };
  drop_claims(result);
  if (released.found) {
    drop_claims(released.found->design);
    if (MechanismSpec spec = released.mechanism.spec(); spec.confidence) {
      // It was designed on these very rows, so it must not carry the claim to a later report.
      spec.confidence.reset();
      released.mechanism = Mechanism::certify(released.mechanism.counts(), std::move(spec));
      released.found->design.mechanism = released.mechanism;
    }
  }
  if (result.audit) {
    result.audit->within_sampling_noise = false;
  }
}

}  // namespace leakbound::app
