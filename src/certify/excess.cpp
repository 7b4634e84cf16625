#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "certify/verdict.h"
#include "leakbound/audit.h"

namespace leakbound {
namespace {

/// With just enough digits to show the excess.
std::string above(const std::string& measure, double leakage, double bound) {
  if (std::isinf(leakage)) {
    return fmt::format("{} is infinite, since an output rules a secret value out; the bound is {}",
                       measure, bound);
  }
  const double limit = certify::limit_of(bound);
  for (int digits = 4; digits <= 15; ++digits) {
    const std::string shown = fmt::format("{:.{}g}", leakage, digits);
    if (shown != fmt::format("{:.{}g}", limit, digits) && leakage > limit) {
      return fmt::format("{} is {}, above the bound of {}", measure, shown, bound);
    }
  }
  return fmt::format("{} exceeds the bound of {} by a rounding error", measure, bound);
}

std::string lift_side_above(const Criterion& criterion, const Disclosure& disclosure) {
  double fall = 0;
  for (const Belief& belief : disclosure.beliefs) {
    fall = std::max(fall, std::log(belief.prior / belief.lowest));
  }
  const double rise = disclosure.leakage.at("max-lift");
  const double lower = criterion.epsilon_lower.value_or(criterion.epsilon);
  const double upper = criterion.epsilon_upper.value_or(criterion.epsilon);
  return fall - certify::limit_of(lower) > rise - certify::limit_of(upper)
             ? above("the lower side of lift", fall, lower)
             : above("the upper side of lift", rise, upper);
}

}  // namespace

std::string describe_excess(const MechanismSpec& spec, const Audit& audit) {
  const Criterion& criterion = spec.criterion;
  if (criterion.max_outputs && spec.outputs.size() > *criterion.max_outputs) {
    return fmt::format("the mechanism lists {} outputs, above its cap of {}", spec.outputs.size(),
                       *criterion.max_outputs);
  }
  if (criterion.epsilon_lower || criterion.epsilon_upper) {
    return lift_side_above(criterion, audit.disclosure);
  }
  return above(criterion.name, audit.disclosure.leakage.at(criterion.name), criterion.epsilon);
}

}  // namespace leakbound
