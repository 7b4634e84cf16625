#include "app/commands/release_result.h"

#include <fmt/format.h>

#include <cmath>

#include "app/results/outcome.h"
#include "app/results/shared_records.h"
#include "app/results/summaries.h"
#include "base/text.h"
#include "base/wording.h"
#include "model/criterion_traits.h"

namespace leakbound::app {
namespace {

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
        result.unseen_rows == result.rows ? "has no row that it covers" : "lacks the secret");
  }
  return text;
}

void describe_realised(Summary& summary, const MechanismSpec& spec, const Release& result) {
  const Realised& realised = *result.realised;
  const double leakage = realised.disclosure.leakage.at(spec.criterion.name);
  std::vector<std::string> lines = {fmt::format(
      "{} is {}{} in this file's {}{}, the smallest of {}", spec.criterion.name, figure(leakage),
      unit_suffix(spec.criterion.name), counted(realised.groups, "group"),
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
  if (options.key) {
    summary.add("Draws",
                fmt::format("fixed by the key, for each value of {}", listed({*options.id})));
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

/// The mechanism as the release's audit took it.
MechanismSpec as_audited(MechanismSpec spec, const Release& result) {
  if (result.audit &&
      std::ranges::find_first_of(spec.target, result.lacking) != spec.target.end()) {
    spec.target.clear();
  }
  return spec;
}

struct MeasuredRelease {
  const Released* released;
  Measurement measurement;
};

Record<Release> rows_record() {
  const auto from_audit = [](bool Audit::*member) {
    return [member](const Release& it) {
      return it.audit ? std::optional(*it.audit.*member) : std::nullopt;
    };
  };
  return Record<Release>("ReleasedRows", "What became of the rows.")
      .field("rows", &Release::rows)
      .field("unseen_rows", &Release::unseen_rows)
      .field("repeated_id_rows", &Release::repeated_id_rows)
      .field("left_out", &Release::left_out)
      .field("lacking", &Release::lacking)
      .field("grouped_by", &Release::grouped_by)
      .field("partitioned_by", &Release::partitioned_by)
      .field("release_notes", kAt<&Release::remarks, &Remarks::notes>)
      .field("checked_on_table", [](const Release& it) { return it.audit.has_value(); })
      .nullable("holds", from_audit(&Audit::holds),
                "Whether the bound holds on these rows; None when they lack the secret.")
      .nullable("within_sampling_noise", from_audit(&Audit::within_sampling_noise))
      .nullable_object(
          "realised", &Release::realised,
          Record<Realised>("Realised", "What the groups of one release show, as drawn.")
              .field("leakage", kAt<&Realised::disclosure, &Disclosure::leakage>)
              .field("groups", &Realised::groups)
              .field("smallest_group_rows", &Realised::smallest_group_rows));
}

Record<MeasuredRelease> release_record() {
  constexpr auto kReleased = &MeasuredRelease::released;
  return Record<MeasuredRelease>("ReleaseFields", "The figures of a release.")
      .nullable("output", kAt<kReleased, &Released::output>)
      .include(kAt<kReleased, &Released::release>, rows_record())
      .include(&MeasuredRelease::measurement, measurement_record())
      .include(kAt<kReleased, &Released::found>, search_record())
      .field("mechanism", kAt<kReleased, &Released::request, &ReleaseRequest::save_mechanism>)
      .field("codebook", kAt<kReleased, &Released::request, &ReleaseRequest::codebook>)
      .include(kAt<kReleased, &Released::reports>, written_reports_record());
}

}  // namespace

std::shared_ptr<const Schema> release_schema() { return release_record().schema(); }

Outcome conclude_release(const Host& host, const Released& released,
                         std::vector<Message> warnings) {
  const Release& result = released.release;
  const std::optional<Found>& found = released.found;
  const MechanismSpec spec = as_audited(released.mechanism.spec(), result);
  const Audit& audit = result.audit ? *result.audit : released.mechanism.certificate();
  const Inspection* before = found ? &found->before : nullptr;

  Summary summary(release_headline(result, released.output));
  describe_audit(summary, spec, audit, before);
  if (found) {
    describe_search(summary, host, *found);
    append(warnings, found->design.remarks.warnings);
  }
  if (result.realised) {
    describe_realised(summary, spec, result);
  }
  describe_rows(summary, host, *released.request, result);
  describe_limits(summary, spec, audit, result.audit ? "this table" : "that table");
  for (const Message& note : result.remarks.notes) {
    summary.note(host.spell(note));
  }
  describe_companions(summary, *released.request);
  describe_reports(summary, released.reports);
  for (const Message& warning : result.remarks.warnings) {
    // A new design has already warned of its small values.
    if (std::ranges::find(warnings, warning) == warnings.end()) {
      warnings.push_back(warning);
    }
  }
  return conclude(host, fields_of(host, release_record(), {&released, {&spec, &audit, before}}),
                  summary.str(), std::move(warnings));
}

}  // namespace leakbound::app
