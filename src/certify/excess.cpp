#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "certify/arithmetic.h"
#include "leakbound/audit.h"
#include "model/criterion_traits.h"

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

double largest_fall(const Disclosure& disclosure) {
  double fall = 0;
  for (const Belief& belief : disclosure.beliefs) {
    fall = std::max(fall, std::log(belief.prior / belief.lowest));
  }
  return fall;
}

std::string lift_side_above(const Criterion& criterion, const Disclosure& disclosure) {
  const double fall = largest_fall(disclosure);
  const double rise = disclosure.leakage.at("max-lift");
  const double lower = criterion.epsilon_lower.value_or(criterion.epsilon);
  const double upper = criterion.epsilon_upper.value_or(criterion.epsilon);
  return fall - certify::limit_of(lower) > rise - certify::limit_of(upper)
             ? above("the lower side of lift", fall, lower)
             : above("the upper side of lift", rise, upper);
}

/// How far the worst side of the bound is exceeded. Negative when it is met.
double overshoot(const Criterion& criterion, const Disclosure& disclosure) {
  if (!traits_of(criterion).takes_sides) {
    return disclosure.leakage.at(criterion.name) - criterion.epsilon;
  }
  return std::max(
      largest_fall(disclosure) - criterion.epsilon_lower.value_or(criterion.epsilon),
      disclosure.leakage.at("max-lift") - criterion.epsilon_upper.value_or(criterion.epsilon));
}

std::string criterion_above(const Criterion& criterion, const Disclosure& disclosure) {
  if (criterion.epsilon_lower || criterion.epsilon_upper) {
    return lift_side_above(criterion, disclosure);
  }
  return above(criterion.name, disclosure.leakage.at(criterion.name), criterion.epsilon);
}

}  // namespace

std::string describe_excess(const MechanismSpec& spec, const Audit& audit) {
  const Criterion& criterion = spec.criterion;
  if (criterion.max_outputs && spec.outputs.size() > *criterion.max_outputs) {
    return fmt::format("the mechanism lists {} outputs, above its cap of {}", spec.outputs.size(),
                       *criterion.max_outputs);
  }
  const double on_rows = overshoot(criterion, audit.disclosure);
  if (audit.priority && !audit.priority->holds && on_rows <= kSmallestExactBound) {
    return fmt::format(
        "an output tells {:.6g} bits about the priority, more than the {:.6g} that it tells about "
        "the rest of the secret",
        audit.priority->priority_bits, audit.priority->other_bits);
  }
  if (audit.weighted && overshoot(criterion, *audit.weighted) > on_rows) {
    return "with the survey weights, " + criterion_above(criterion, *audit.weighted);
  }
  return criterion_above(criterion, audit.disclosure);
}

}  // namespace leakbound
