#include "certify/priority.h"

#include "leakbound/error.h"

namespace leakbound {

PriorityLeakage check_priority(const Counts&, const MechanismSpec&) { throw Error("PENDING"); }

}  // namespace leakbound
