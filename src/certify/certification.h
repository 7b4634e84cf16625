// A file's confidence is a claim that no audit of a table checks. Only certifying it again does.
#pragma once

#include <optional>
#include <string>

#include "base/message.h"
#include "leakbound/mechanism.h"

namespace leakbound {

struct Certification {
  std::optional<Mechanism> mechanism{};
  /// Present when there is no mechanism.
  Message why_not{};
  bool on_stored_counts = false;
};

/// As Mechanism::certify, but a claim that fails is an answer, not an error. `are_stored` says that
/// `counts` are the file's own, and not a table's.
Certification try_to_certify(const Counts& counts, const MechanismSpec& spec, bool are_stored);

/// On the file's stored counts. Nothing is tried for a file without them or without a confidence.
Certification certify_confidence(const MechanismFile& file);

/// `spec` without its confidence, unless that was certified. A mere claim excuses no excess.
MechanismSpec as_certified(MechanismSpec spec, const Certification& certification);

/// Whether the confidence that a file claims was certified, and on what.
Message describe_confidence(double confidence, const Certification& certification);

}  // namespace leakbound
