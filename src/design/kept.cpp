#include "design/kept.h"

#include "leakbound/error.h"

namespace leakbound {

Design design_within_kept(const Counts&, const Problem&, Control&) { throw Error("PENDING"); }

}  // namespace leakbound
