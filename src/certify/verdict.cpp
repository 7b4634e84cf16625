// Decides whether a mechanism meets its bound, with nothing taken from the solvers.
//
// The check reads the kernel's integer weights, which are the ones that a release samples from.
// Outputs with the same text are one output, as they are to a reader. The table's weights are
// scaled to integers without rounding, and each output's mass on each secret value is summed in
// GMP integers. A mass of zero counts like any other. Criteria that are rational in those masses
// are decided exactly. For the others MPFR rounds every step against the mechanism, and goes to 256
// bits where a coarser bound does not settle the case. A case too close to call is refused.
#include "certify/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/real.h"
#include "base/text.h"
#include "certify/confidence_set.h"
#include "certify/information.h"
#include "certify/parity.h"
#include "certify/per_output.h"
#include "leakbound/audit.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"

namespace leakbound::certify {
namespace {

/// An upper bound on I(S;U) − limit, in bits. Dividing last keeps a whole number of bits exact.
double information_excess_up(const Joint& joint, const Channel& channel, const mpq_class& limit,
                             const std::function<void(Real&)>& log2_up) {
  Real sum;
  Real term;
  for_each_output(joint, channel, [&](const Output& output) {
    for (const std::uint32_t s : output.secrets) {
      term.set_ratio_up(output.mass[s] * joint.total, joint.secret_mass[s] * output.total);
      log2_up(term);
      mpfr_mul_z(term.get(), term.get(), output.mass[s].get_mpz_t(), MPFR_RNDU);
      mpfr_add(sum.get(), sum.get(), term.get(), MPFR_RNDU);
    }
  });
  const mpz_class total = total_output_mass(joint);
  mpfr_sub_q(sum.get(), sum.get(), mpq_class(limit * total).get_mpq_t(), MPFR_RNDU);
  mpfr_div_z(sum.get(), sum.get(), total.get_mpz_t(), MPFR_RNDU);
  return mpfr_get_d(sum.get(), MPFR_RNDU);
}

void log2_up(Real& x) { mpfr_log2(x.get(), x.get(), MPFR_RNDU); }

bool information_is_within(const Joint& joint, const Channel& channel, const mpq_class& limit) {
  CoarseFunction coarse_log2(log2_up);
  const double coarse =
      information_excess_up(joint, channel, limit, [&](Real& x) { coarse_log2.apply_up(x); });
  if (coarse <= 0) {
    return true;
  }
  if (std::isfinite(coarse) && coarse > CoarseFunction::kSlack) {
    return false;
  }
  return information_excess_up(joint, channel, limit, log2_up) <= 0;
}

}  // namespace

double information_excess_bits(const Joint& joint, const Channel& channel, double epsilon) {
  const double excess = information_excess_up(joint, channel, exact_limit(epsilon), log2_up);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return excess;
}

Verdict decide(const Joint& joint, const Channel& channel, const Criterion& criterion) {
  Verdict verdict;
  if (traits_of(criterion).id == CriterionId::kMi) {
    verdict.holds = information_is_within(joint, channel, exact_limit(criterion.epsilon));
  } else if (traits_of(criterion).id == CriterionId::kParity) {
    verdict.holds = parity_is_within(joint, channel, exact_limit(criterion.epsilon));
  } else {
    const std::unique_ptr<OutputTest> test = output_test(criterion);
    for_each_output(joint, channel, [&](const Output& output) {
      if (!test->allows(joint, output)) {
        verdict.failing_outputs.push_back(output.index);
      }
    });
    verdict.holds = verdict.failing_outputs.empty();
  }
  verdict.holds =
      verdict.holds && channel.distinct.size() <= criterion.max_outputs.value_or(SIZE_MAX);
  // MPFR keeps constants per thread, and would leak them when the caller's thread ends.
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return verdict;
}

}  // namespace leakbound::certify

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
  const std::string together = spec.after.empty() ? "" : "with the earlier releases, ";
  if (criterion.max_outputs && spec.outputs.size() > *criterion.max_outputs) {
    return fmt::format("the mechanism lists {} outputs, above its cap of {}", spec.outputs.size(),
                       *criterion.max_outputs);
  }
  for (const auto& [secret, own] : secret_bounds(spec.secret, criterion, spec.separately)) {
    if (spec.separately && overshoot(own, audit.each_secret.at(secret[0])) > kSmallestExactBound) {
      return fmt::format("for {}, {}{}", in_quotes(secret[0]), together,
                         criterion_above(own, audit.each_secret.at(secret[0])));
    }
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
  return together + criterion_above(criterion, audit.disclosure);
}

}  // namespace leakbound
