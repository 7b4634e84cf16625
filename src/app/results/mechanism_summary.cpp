#include "app/results/mechanism_summary.h"

#include "app/results/shared_records.h"
#include "certify/unprotected.h"
#include "present/summary/summary.h"

namespace leakbound::app {

Outcome describe_mechanism(const Mechanism& mechanism) {
  const MechanismSpec& spec = mechanism.spec();
  const Audit& certificate = mechanism.certificate();
  const Inspection before = inspect_unprotected(mechanism.counts(), spec);

  Json json = {{"holds", certificate.holds}};
  measurement_record().write({&spec, &certificate, &before}, as_typed, json);

  Summary summary("A mechanism, certified on the counts that it was designed on.");
  describe_audit(summary, spec, certificate, &before);
  describe_limits(summary, spec, certificate, "that table");
  note_disclosure(summary, {"mechanism"});
  return {.summary = summary.str(), .json = json_line(json)};
}

}  // namespace leakbound::app
