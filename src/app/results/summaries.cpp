#include "app/results/summaries.h"

#include <fmt/format.h>

#include "base/wording.h"
#include "certify/unprotected.h"

namespace leakbound::app {
namespace {

std::string describe_gap(const Design& design) {
  if (design.status == Status::kOptimal) {
    return std::string(kProvenOptimal);
  }
  if (design.mechanism.spec().learned) {
    return "not proven optimal: other trees or another kernel may keep more";
  }
  return design.loss && design.loss_lower_bound
             ? describe_loss_gap(*design.loss, *design.loss_lower_bound)
             : describe_information_gap(design.mechanism.certificate().information_bits,
                                        design.upper_bound_bits);
}

}  // namespace

void describe_search(Summary& summary, const Host& host, const Found& found) {
  const Design& design = found.design;
  if (design.loss) {
    summary.add("Loss", figure(*design.loss) + (found.problem.loss.kind == LossKind::kChanged
                                                    ? ", the expected share of cells that change"
                                                    : " per row, in expectation"));
  }
  std::vector<std::string> lines = {describe_gap(design)};
  if (design.status != Status::kOptimal && !design.bound_source.empty() &&
      !design.mechanism.spec().learned) {
    lines.push_back("where that limit comes from: " + design.bound_source);
  }
  if (design.cut_short) {
    lines.emplace_back("the search was cut short; the bound is certified all the same");
  }
  if (found.epsilon_lower_bound) {
    const double epsilon = design.mechanism.spec().criterion.epsilon;
    lines.push_back(fmt::format("the least epsilon found is {}", epsilon));
    if (*found.epsilon_lower_bound > 0) {
      lines.back() += fmt::format("; none below {} reaches the goal",
                                  figure(*found.epsilon_lower_bound, Round::kDown));
    } else if (epsilon > 0) {
      lines.back() += "; a smaller one may reach the goal too";
    }
  }
  summary.add("Search", lines);
  for (const Message& note : design.remarks.notes) {
    summary.note(host.spell(note));
  }
}

void describe_found(Summary& summary, const Host& host, const Found& found,
                    const Measurement& measurement) {
  describe_audit(summary, *measurement.spec, *measurement.audit, measurement.before);
  describe_search(summary, host, found);
  describe_exposed_people(summary, measurement.exposed);
  describe_readers(summary, measurement.readers, host.console().spelling());
  describe_limits(summary, *measurement.spec, *measurement.audit);
}

Outcome describe_mechanism(const Mechanism& mechanism) {
  const MechanismSpec& spec = mechanism.spec();
  const Audit& certificate = mechanism.certificate();
  const Inspection before = inspect_unprotected(mechanism.counts(), spec);
  const Measurement measurement = measurement_of(mechanism, before);

  Json json = {{"holds", certificate.holds}};
  measurement_record().write(measurement, as_typed, json);

  Summary summary("A mechanism, certified on the counts that it was designed on.");
  describe_audit(summary, spec, certificate, &before);
  describe_exposed_people(summary, measurement.exposed);
  describe_readers(summary, measurement.readers, as_typed);
  describe_limits(summary, spec, certificate, "that table");
  note_disclosure(summary, {"mechanism"});
  return {.summary = summary.str(), .json = json_line(json)};
}

}  // namespace leakbound::app
