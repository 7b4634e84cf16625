#include "design/priority.h"

#include "leakbound/error.h"

namespace leakbound {

Design design_with_priority(const Counts&, const Problem&, const Encoding&, Control&) {
  throw Error("PENDING");
}

}  // namespace leakbound
