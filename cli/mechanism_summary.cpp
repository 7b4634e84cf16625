#include "mechanism_summary.h"

#include "certify/unprotected.h"
#include "present/summary/summary.h"
#include "result_fields.h"

namespace leakbound::cli {

Outcome describe_mechanism(const Mechanism& mechanism) {
  const MechanismSpec& spec = mechanism.spec();
  const Audit& certificate = mechanism.certificate();
  const Inspection before = inspect_unprotected(mechanism.counts(), spec);

  JsonObject json;
  json.boolean("holds", certificate.holds);
  add_audit_fields(json, spec, certificate, &before);

  Summary summary("A mechanism, certified on the counts that it was designed on.");
  describe_audit(summary, spec, certificate, &before);
  describe_limits(summary, spec, certificate, "that table");
  note_disclosure(summary, {"mechanism"});
  return {json.str(), summary.str(), {}};
}

}  // namespace leakbound::cli
