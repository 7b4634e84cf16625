#include "certify/population.h"

#include "leakbound/error.h"

namespace leakbound {

std::optional<std::string> population_excess(const Counts&, const MechanismSpec&) {
  throw Error("PENDING");
}
bool is_within_sampling_noise(const Counts&, const MechanismSpec&) { throw Error("PENDING"); }

}  // namespace leakbound
