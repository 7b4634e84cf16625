#include "certify/certification.h"

#include <fmt/core.h>

#include "base/message.h"
#include "base/wording.h"
#include "leakbound/error.h"

namespace leakbound {

Certification try_to_certify(const Counts& counts, const MechanismSpec& spec, bool are_stored) {
  Certification result{.on_stored_counts = are_stored};
  try {
    result.mechanism = Mechanism::certify(counts, spec);
  } catch (const BoundError& error) {
    result.why_not = error.message();
  } catch (const InputError& error) {
    // Some criteria, and fractional counts, allow no confidence at all.
    if (!spec.confidence) {
      throw;
    }
    result.why_not = error.message();
  }
  return result;
}

Certification certify_confidence(const MechanismFile& file) {
  return file.spec.confidence && file.counts ? try_to_certify(*file.counts, file.spec, true)
                                             : Certification();
}

MechanismSpec as_certified(MechanismSpec spec, const Certification& certification) {
  if (!certification.mechanism) {
    spec.confidence.reset();
  }
  return spec;
}

Message describe_confidence(double confidence, const Certification& certification) {
  const std::string claim = confidence_level(confidence) + " for the population";
  if (!certification.mechanism) {
    return compose("{}: NOT CERTIFIED on {} ({})", claim,
                   certification.on_stored_counts ? "the file's counts" : "this table",
                   certification.why_not);
  }
  if (!certification.on_stored_counts) {
    return claim + ": certified with this table as the design's rows, since the file stores none";
  }
  const auto rows = certification.mechanism->counts().total().count();
  return fmt::format("{}: certified on the {} that the file stores", claim,
                     rows ? counted(*rows, "row") : "counts");
}

}  // namespace leakbound
