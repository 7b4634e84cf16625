#include "population/robust_design.h"

#include "leakbound/error.h"

namespace leakbound {

void validate_population(const Problem&) {}
Design design_for_population(const Counts&, const Problem&, const Encoding&, Control&) {
  throw Error("PENDING");
}

}  // namespace leakbound
