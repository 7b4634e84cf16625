#include "audit/published.h"

#include "certify/unprotected.h"
#include "certify/validate.h"
#include "model/criterion_traits.h"

namespace leakbound {

Criterion settle_bound(const Criterion& bound) {
  Criterion settled = canonical(bound);
  validate_criterion(settled);
  return settled;
}

bool meets_bound(const Counts& counts, const Columns& secret, const Columns& seen,
                 const Columns& keep, const Criterion& bound) {
  MechanismSpec roles;
  roles.secret = secret;
  roles.useful = seen;
  roles.keep = keep;
  roles.criterion = bound;
  if (traits_of(bound).needs_output_cap) {
    // A cap limits what a design may list. Here the groups are given, and showing() raises it.
    roles.criterion.max_outputs = 1;
  }
  return audit(counts, showing(seen, counts, roles)).holds;
}

}  // namespace leakbound
