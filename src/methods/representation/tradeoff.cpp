#include "leakbound/tradeoff.h"

#include "methods/representation/formulas.h"
#include "methods/representation/optimum.h"
#include "solver/core/control.h"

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
