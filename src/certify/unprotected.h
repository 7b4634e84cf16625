#pragma once

#include "leakbound/audit.h"

namespace leakbound {

/// What the useful columns of `spec` reveal as they stand, measured as its audit is.
inline Inspection inspect_unprotected(const Counts& coded, const MechanismSpec& spec) {
  return inspect(coded, spec.secret, spec.useful, spec.criterion.alpha.value_or(kDefaultAlpha),
                 spec.keep);
}

}  // namespace leakbound
