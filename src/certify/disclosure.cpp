#include "certify/disclosure.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "certify/information.h"
#include "certify/parity.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound::certify {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// e^x − 1 − x, without the cancellation near zero.
double exp_remainder(double x) {
  if (std::abs(x) > 0.01) {
    return std::expm1(x) - x;
  }
  return x * x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6 * (1 + x / 7)))));
}

/// How one output changes the chance of one secret value that it leaves possible.
struct Shift {
  double prior = 0;
  double posterior = 0;
  double change = 0;  ///< posterior − prior
  double gain = 0;    ///< lift − 1
  double log_lift = 0;
};

/// All of one output's shifts.
struct Shifts {
  std::vector<Shift> possible;
  bool has_zero_cell = false;
  /// The prior chance of the secret values that the output rules out.
  double ruled_out = 0;
  double highest_log_lift = 0;
  double lowest_log_lift = 0;
};

double l1(const Shifts& shifts) {
  double sum = shifts.ruled_out;
  for (const Shift& shift : shifts.possible) {
    sum += std::abs(shift.change);
  }
  return sum;
}

double chi(const Shifts& shifts) {
  double sum = shifts.ruled_out;
  for (const Shift& shift : shifts.possible) {
    sum += shift.change * shift.gain;
  }
  return std::sqrt(sum);
}

/// D(P(S|u) ‖ P(S)) in nats, as a sum of terms q ln(q/p) − q + p, none of which is negative.
double divergence(const Shifts& shifts) {
  double sum = shifts.ruled_out;
  for (const Shift& shift : shifts.possible) {
    sum += std::abs(shift.log_lift) < 1 ? shift.posterior * exp_remainder(-shift.log_lift)
                                        : shift.posterior * shift.log_lift - shift.change;
  }
  return sum;
}

double alpha_lift(const Shifts& shifts, double alpha) {
  const double top = shifts.highest_log_lift;
  if (alpha * top > 100) {
    // Σ p lift^α = Σ q lift^(α−1), with the greatest lift taken out so that nothing overflows.
    double sum = 0;
    for (const Shift& shift : shifts.possible) {
      sum += shift.posterior * std::exp((alpha - 1) * (shift.log_lift - top));
    }
    return std::max(0.0, top - top / alpha + std::log(sum) / alpha);
  }
  // Σ p lift^α − 1, as a sum of terms p (lift^α − 1 − α (lift − 1)), none of which is negative.
  double sum = shifts.ruled_out * (alpha - 1);
  for (const Shift& shift : shifts.possible) {
    const double t = shift.log_lift;
    sum += shift.prior * (std::abs(t) < 1 ? exp_remainder(alpha * t) - alpha * exp_remainder(t)
                                          : std::expm1(alpha * t) - alpha * shift.gain);
  }
  return std::log1p(std::max(0.0, sum)) / alpha;
}

/// What one output reveals under a criterion. For a mean it is that output's term of the sum.
double measure_output(CriterionId id, const Shifts& shifts, double probability, double alpha) {
  const double rise = shifts.highest_log_lift;
  const double fall = shifts.has_zero_cell ? kInfinity : std::abs(shifts.lowest_log_lift);
  switch (id) {
    case CriterionId::kLift:
      return std::max(rise, fall);
    case CriterionId::kMaxLift:
      return rise;
    case CriterionId::kAlphaLift:
      return alpha_lift(shifts, alpha);
    case CriterionId::kChi2:
      return chi(shifts);
    case CriterionId::kL1:
      return l1(shifts);
    case CriterionId::kWeightedL1:
      return probability * l1(shifts);
    case CriterionId::kLdp:
      return rise + fall;
    case CriterionId::kMi:
      return probability * divergence(shifts);  // In nats.
    case CriterionId::kParity:
      return 0;  // It is no sum or maximum over the outputs, and has a meter of its own.
  }
  throw Error("a criterion has no measure");
}

class Meter {
 public:
  Meter(const Joint& joint, double alpha)
      : joint_(joint),
        alpha_(alpha),
        total_mass_(total_output_mass(joint)),
        occurrences_(joint.secret_mass.size()),
        parity_(joint) {
    for (std::uint32_t s = 0; s < joint.secret_mass.size(); ++s) {
      beliefs_.push_back({.secret = joint.secret_values.tuple(s),
                          .prior = nearest_ratio(joint.secret_mass[s], joint.total),
                          .lowest = 1,
                          .highest = 0});
    }
    for (const CriterionTraits& traits : all_criteria()) {
      totals_.emplace_back(&traits, 0);
    }
  }

  void add(const Output& output) {
    find_shifts(output);
    const double probability = ratio(output.total, total_mass_);
    for (auto& [traits, total] : totals_) {
      const double part = measure_output(traits->id, shifts_, probability, alpha_);
      total = traits->is_mean ? total + part : std::max(total, part);
    }
    parity_.add(output);
    ++outputs_;
  }

  Disclosure finish() && {
    for (std::size_t s = 0; s < beliefs_.size(); ++s) {
      if (occurrences_[s] < outputs_) {
        beliefs_[s].lowest = 0;
      }
    }
    std::sort(beliefs_.begin(), beliefs_.end(),
              [](const Belief& a, const Belief& b) { return a.secret < b.secret; });
    Disclosure disclosure{{}, std::move(beliefs_)};
    for (const auto& [traits, total] : totals_) {
      disclosure.leakage.emplace(traits->name,
                                 traits->unit == "bits" ? total / std::numbers::ln2 : total);
    }
    disclosure.leakage["parity"] = parity_.greatest();
    return disclosure;
  }

 private:
  void find_shifts(const Output& output) {
    shifts_.possible.clear();
    shifts_.highest_log_lift = shifts_.lowest_log_lift = 0;
    ruled_out_ = joint_.total;
    both_totals_ = joint_.total * output.total;
    for (const std::uint32_t s : output.secrets) {
      ruled_out_ -= joint_.secret_mass[s];
      after_ = output.mass[s] * joint_.total;
      before_ = joint_.secret_mass[s] * output.total;
      difference_ = after_ - before_;
      const double gain = ratio(difference_, before_);
      const Shift shift{
          .prior = beliefs_[s].prior,
          .posterior = ratio(output.mass[s], output.total),
          .change = ratio(difference_, both_totals_),
          .gain = gain,
          .log_lift = std::abs(gain) < 0.5 ? std::log1p(gain) : log_ratio(after_, before_)};
      shifts_.possible.push_back(shift);
      shifts_.highest_log_lift = std::max(shifts_.highest_log_lift, shift.log_lift);
      shifts_.lowest_log_lift = std::min(shifts_.lowest_log_lift, shift.log_lift);
      widen_belief(output, s, shift.posterior);
    }
    shifts_.has_zero_cell = sgn(ruled_out_) > 0;
    shifts_.ruled_out = ratio(ruled_out_, joint_.total);
  }

  // The ends of a range are read out to people, so they are worth rounding correctly.
  void widen_belief(const Output& output, std::uint32_t s, double roughly) {
    constexpr double kError = 1e-15;
    Belief& belief = beliefs_[s];
    ++occurrences_[s];
    if (roughly * (1 - kError) < belief.lowest || roughly * (1 + kError) > belief.highest) {
      const double posterior = nearest_ratio(output.mass[s], output.total);
      belief.lowest = std::min(belief.lowest, posterior);
      belief.highest = std::max(belief.highest, posterior);
    }
  }

  const Joint& joint_;
  double alpha_;
  mpz_class total_mass_;
  std::vector<Belief> beliefs_;
  std::vector<std::size_t> occurrences_;
  ParityMeter parity_;
  std::size_t outputs_ = 0;
  std::vector<std::pair<const CriterionTraits*, double>> totals_;

  // Reused from one output to the next, to save allocations.
  Shifts shifts_;
  mpz_class ruled_out_;
  mpz_class both_totals_;
  mpz_class before_;
  mpz_class after_;
  mpz_class difference_;
};

}  // namespace

Disclosure measure_disclosure(const Joint& joint, const Channel& channel, double alpha) {
  Meter meter(joint, alpha);
  for_each_output(joint, channel, [&](const Output& output) { meter.add(output); });
  return std::move(meter).finish();
}

}  // namespace leakbound::certify
