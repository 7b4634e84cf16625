#include "leakbound/representation.h"

#include <algorithm>
#include <utility>

#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/outputs.h"
#include "solver/core/control.h"

namespace leakbound {

using representation::Joint;
using representation::joint_from;
using representation::share_for;

namespace {

Joint joint_behind(const Matrix& joint, const Representation& base) {
  Joint source = joint_from(joint);
  validate(source, base);
  if (base.secret_share > 0 || base.useful_share > 0) {
    throw InputError("the base already leaks; extend a representation that shows nothing");
  }
  return source;
}

}  // namespace

Representation interval_representation(const Matrix& joint) {
  return representation::by_intervals(joint_from(joint).rows);
}

Representation peeled_representation(const Matrix& joint) { return by_peeling(joint_from(joint)); }

Representation strong_representation(const Matrix& joint, const DesignOptions& options) {
  validate(options);
  Control control(options);
  return strongest(joint_from(joint), control).representation;
}

Representation extended(const Matrix& joint, Representation base, double epsilon_bits) {
  const Joint source = joint_behind(joint, base);
  require_in_range(source, epsilon_bits);
  base.secret_share = share_for(epsilon_bits, source.entropies.secret_bits);
  base.shown = whole_secret(source);
  return base;
}

Representation extended_with_priority(const Matrix& joint, std::size_t other_values,
                                      Representation base, double epsilon_bits) {
  const Joint source = joint_behind(joint, base);
  representation::require_epsilon(epsilon_bits);
  base.shown = other_part(source, other_values);
  base.secret_share = priority_formulas(source, base.shown, epsilon_bits).alpha;
  return base;
}

Representation time_shared(const Matrix& joint, Representation base, double epsilon_bits) {
  const Joint source = joint_behind(joint, base);
  require_in_range(source, epsilon_bits);
  base.useful_share = share_for(epsilon_bits, source.entropies.mutual_bits);
  return base;
}

RepresentationMeasures measure_representation(const Matrix& joint,
                                              const Representation& representation) {
  const Joint source = joint_from(joint);
  validate(source, representation);
  return measures_of(source, representation);
}

RepresentationBounds representation_bounds(const Matrix& joint, double epsilon_bits) {
  const Joint source = joint_from(joint);
  require_in_range(source, epsilon_bits);
  return representation_formulas(source, epsilon_bits);
}

}  // namespace leakbound
