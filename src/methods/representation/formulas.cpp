#include "methods/representation/formulas.h"

#include <fmt/format.h>

#include <algorithm>

#include "leakbound/error.h"
#include "methods/representation/optimum.h"
#include "solver/core/control.h"

namespace leakbound::representation {
namespace {

// A strict inequality between entropies must hold by more than their rounding errors.
constexpr double kNoiseBits = 1e-12;

double sfrl_excess_bits(const Entropies& e) { return std::log2(e.mutual_bits + 1) + 4; }

double esfrl_excess_bits(const Entropies& e, double alpha) {
  return alpha * e.secret_given_useful_bits + (1 - alpha) * sfrl_excess_bits(e);
}

// Lemma 7's integral, negated. Its integrand is a step function: between two neighbouring values
// of P(y|s), the secrets with P(y|s) >= t stay the same.
double layered_entropy_bits(const Joint& joint) {
  double nats = 0;
  for (std::size_t y = 0; y < joint.columns.size(); ++y) {
    Sparse chances = normalised(joint.columns[y]);
    for (auto& [s, chance] : chances) {
      chance *= joint.useful_prior[y] / joint.secret_prior[s];
    }
    std::stable_sort(chances.begin(), chances.end(),
                     [](Entry a, Entry b) { return a.value > b.value; });
    double mass = 0;
    for (std::size_t i = 0; i < chances.size(); ++i) {
      mass += joint.secret_prior[chances[i].index];
      const double next = i + 1 < chances.size() ? chances[i + 1].value : 0;
      nats += (chances[i].value - next) * entropy_term(mass);
    }
  }
  return nats / kNatsPerBit;
}

}  // namespace

bool is_in_range(const Joint& joint, double epsilon_bits) {
  return epsilon_bits == 0 || (epsilon_bits > 0 && epsilon_bits < joint.entropies.mutual_bits);
}

void require_epsilon(double epsilon) {
  if (!std::isfinite(epsilon) || epsilon < 0) {
    throw InputError(fmt::format("epsilon is {}, but must be finite, and 0 or more", epsilon));
  }
}

void require_in_range(const Joint& joint, double epsilon_bits) {
  require_epsilon(epsilon_bits);
  if (!is_in_range(joint, epsilon_bits)) {
    throw InputError(fmt::format(
        "a leakage of {:.6g} bits is not below I(S;Y) = {:.6g} bits, so Y itself meets the bound",
        epsilon_bits, joint.entropies.mutual_bits));
  }
}

double share_for(double epsilon_bits, double entropy_bits) {
  return entropy_bits > 0 ? epsilon_bits / entropy_bits : 0;
}

double weighted_leakage_bits(double epsilon) { return epsilon * epsilon / 2 / kNatsPerBit; }

ZeroLeakageBounds zero_leakage_formulas(const Joint& joint) {
  const Entropies& e = joint.entropies;
  const TradeoffBounds at_zero = tradeoff_formulas(e, 0, 0);
  const double excess =
      std::clamp(layered_entropy_bits(joint) - e.mutual_bits, 0.0, e.useful_given_secret_bits);
  return {.l1_bits = at_zero.l1_bits,
          .l2_bits = at_zero.l2_bits,
          .u1_bits = at_zero.upper_bits,
          .u2_bits = at_zero.upper_bits - excess,
          .least_excess_bits = excess};
}

std::optional<InformationRange> bracket_formula(const Entropies& e, double least_excess_bits) {
  const double premise = std::log2(e.mutual_bits + 1) - 1;
  if (least_excess_bits < premise) {
    return std::nullopt;
  }
  return InformationRange{e.useful_given_secret_bits - sfrl_excess_bits(e),
                          e.useful_given_secret_bits - premise};
}

TradeoffBounds tradeoff_formulas(const Entropies& e, double epsilon_bits, double g0_bits) {
  const double alpha = share_for(epsilon_bits, e.secret_bits);
  const double beta = share_for(epsilon_bits, e.mutual_bits);
  const double upper = e.useful_given_secret_bits + epsilon_bits;
  const double l1 = upper - e.secret_given_useful_bits;
  const double l2 = upper - esfrl_excess_bits(e, alpha);
  return {.alpha = alpha,
          .l1_bits = l1,
          .l2_bits = l2,
          .l3_bits = beta * e.useful_bits + (1 - beta) * g0_bits,
          .upper_bits = upper,
          .may_exceed_epsilon = e.useful_given_secret_bits > 0,
          // Theorem 1's expression is the better of the two, less epsilon.
          .must_exceed_epsilon = std::max(l1, l2) > epsilon_bits + kNoiseBits};
}

RepresentationBounds representation_formulas(const Joint& joint, double epsilon_bits) {
  const Entropies& e = joint.entropies;
  const double alpha = share_for(epsilon_bits, e.secret_bits);
  const std::size_t secrets = joint.secrets.size();
  const std::size_t outputs = secrets * (joint.useful_values - 1) + 1;
  double summed = 0;
  double largest = 0;
  for (const std::uint32_t s : joint.secrets) {
    const double bits = entropy(joint.rows[s]) / kNatsPerBit;
    summed += bits;
    largest = std::max(largest, bits);
  }
  const double coin = epsilon_bits + binary_entropy_bits(alpha);
  const double constant = std::numbers::log2e / std::numbers::e + 2;
  return {.frl_outputs = outputs,
          .sfrl_outputs = outputs + 1,
          .efrl_outputs = outputs * (secrets + 1),
          .esfrl_outputs = (outputs + 1) * (secrets + 1),
          .sfrl_excess_bits = sfrl_excess_bits(e),
          .refined_excess_bits = constant + std::log2(e.mutual_bits + constant),
          .esfrl_excess_bits = esfrl_excess_bits(e, alpha),
          .most_entropy_bits = summed + coin,
          .least_entropy_bits = alpha * e.useful_given_secret_bits + (1 - alpha) * largest + coin};
}

WeightedLowerBounds weighted_formulas(const Joint& joint, double epsilon) {
  const double leakage = weighted_leakage_bits(epsilon);
  const TradeoffBounds kept = tradeoff_formulas(joint.entropies, leakage, 0);
  const RepresentationBounds sizes = representation_formulas(joint, 0);
  return {.leakage_bits = leakage,
          .alpha = kept.alpha,
          .l1_bits = kept.l1_bits,
          .l1_outputs = sizes.efrl_outputs,
          .l2_bits = kept.l2_bits,
          .l2_outputs = sizes.esfrl_outputs};
}

PriorityBounds printed_priority_formulas(const Entropies& e, const Entropies& other,
                                         double epsilon_bits) {
  const double alpha = share_for(epsilon_bits, other.secret_bits);
  const double upper = e.useful_given_secret_bits + epsilon_bits;
  return {.alpha = alpha,
          .l1_bits = upper - e.secret_given_useful_bits,
          .l2_bits = upper - alpha * other.secret_given_useful_bits - sfrl_excess_bits(e),
          .l3_bits = upper - esfrl_excess_bits(e, alpha),
          .upper_bits = upper};
}

PriorityBounds priority_formulas(const Joint& joint, const Parts& other, double epsilon_bits) {
  const Entropies part = joint_of_part(joint, other).entropies;
  // Publishing S2 in every row spends H(S2), and the construction can spend no more.
  PriorityBounds bounds =
      printed_priority_formulas(joint.entropies, part, std::min(epsilon_bits, part.secret_bits));
  bounds.upper_bits = joint.entropies.useful_given_secret_bits + epsilon_bits;
  return bounds;
}

}  // namespace leakbound::representation

namespace leakbound {

using representation::Joint;
using representation::joint_from;

namespace {

InformationRange solved(const Joint& joint, Access access, double epsilon_bits,
                        const DesignOptions& options) {
  representation::require_epsilon(epsilon_bits);
  validate(options);
  Control control(options);
  return optimum_of(joint, access, epsilon_bits, control);
}

}  // namespace

Entropies entropies_of(const Matrix& joint) { return joint_from(joint).entropies; }

InformationRange hidden_optimum(const Matrix& joint, double epsilon_bits,
                                const DesignOptions& options) {
  return solved(joint_from(joint), Access::kHidden, epsilon_bits, options);
}

InformationRange observed_optimum(const Matrix& joint, double epsilon_bits,
                                  const DesignOptions& options) {
  return solved(joint_from(joint), Access::kObserved, epsilon_bits, options);
}

InformationRange excess_functional_information(const Matrix& joint, const DesignOptions& options) {
  const Joint source = joint_from(joint);
  return excess_from(source, solved(source, Access::kObserved, 0, options));
}

ZeroLeakageBounds zero_leakage_bounds(const Matrix& joint) {
  return zero_leakage_formulas(joint_from(joint));
}

std::optional<InformationRange> five_bit_bracket(const Matrix& joint,
                                                 const DesignOptions& options) {
  const Joint source = joint_from(joint);
  const auto given = [&](double least_excess_bits) {
    return representation::bracket_formula(source.entropies, least_excess_bits);
  };
  const auto by_lemma = given(zero_leakage_formulas(source).least_excess_bits);
  return by_lemma ? by_lemma : given(excess_functional_information(joint, options).lower_bits);
}

TradeoffBounds tradeoff_bounds(const Matrix& joint, double epsilon_bits,
                               const DesignOptions& options) {
  const Joint source = joint_from(joint);
  require_in_range(source, epsilon_bits);
  return representation::tradeoff_formulas(source.entropies, epsilon_bits,
                                           solved(source, Access::kHidden, 0, options).lower_bits);
}

CommonInformation common_information(const Matrix& joint) { return common_part(joint_from(joint)); }

WeightedLowerBounds weighted_lower_bounds(const Matrix& joint, double epsilon) {
  const Joint source = joint_from(joint);
  representation::require_epsilon(epsilon);
  require_in_range(source, representation::weighted_leakage_bits(epsilon));
  return weighted_formulas(source, epsilon);
}

PriorityBounds priority_bounds(const Matrix& joint, std::size_t other_values, double epsilon_bits) {
  const Joint source = joint_from(joint);
  representation::require_epsilon(epsilon_bits);
  return priority_formulas(source, other_part(source, other_values), epsilon_bits);
}

}  // namespace leakbound
