#include "certify/population.h"

#include "leakbound/error.h"

namespace leakbound {

Counts survey_weighted(const Counts&, const std::string&) { throw Error("PENDING"); }
std::optional<std::string> population_excess(const Counts&, const MechanismSpec&) {
  throw Error("PENDING");
}
bool is_within_sampling_noise(const Counts&, const MechanismSpec&) { throw Error("PENDING"); }

}  // namespace leakbound
