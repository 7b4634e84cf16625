#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

#include "model/source.h"
#include "solver/core/control.h"
#include "solver/regions/region.h"
#include "solver/weighted_l1/regrouping.h"

namespace leakbound {

/// Improves some outputs of a mixture by sharing out the masses that they hold anew.
///
/// H(T|U) is concave in the kernel, so it lies below its tangent, which charges each move the
/// cross-entropy of its input against its output. The kernel that minimises the tangent within the
/// bound is a linear program, and repeating that step descends to a local optimum.
class Descent {
 public:
  /// `outputs` must be within the bound, and may grow to `slots` in number.
  Descent(const Source& source, Regions regions, const Mixture& outputs, std::size_t slots);

  /// Descends from `guess`, which holds the same masses and may break the bound or the cap.
  void start_from(const Mixture& guess, double penalty, Budget& budget);
  /// Descends from each input having an output to itself, as far as there is room.
  void start_from_inputs(double penalty, Budget& budget);
  /// Descends from where the walk stands, with some outputs given other jobs at random. The walk
  /// moves to the result unless that is worse by more than `leeway`, in nats.
  void start_nearby(std::mt19937_64& random, double leeway, Budget& budget);

  /// The best so far: within the bound, and no worse than what was given.
  [[nodiscard]] Mixture outputs() const;
  /// How far H(T|U) has fallen.
  [[nodiscard]] double gain() const { return total_ * (first_uncertainty_ - uncertainty_); }

 private:
  [[nodiscard]] Mixture localised(Mixture mixture) const;
  [[nodiscard]] Sparse random_output(std::mt19937_64& random) const;
  bool consider(Mixture mixture);
  void descend(Mixture guess, double smoothing, double leeway, Budget& budget);

  /// The inputs that the outputs hold, and how much of each. Everything below is in terms of these
  /// alone, with probabilities divided by their total.
  Sparse held_;
  double total_;
  Source source_;
  Regions regions_;
  std::size_t slots_;
  Mixture best_;
  double uncertainty_;
  double first_uncertainty_;
  /// Where the walk stands. It is within the bound only to the solver's tolerance.
  Mixture current_;
  double current_uncertainty_;
};

}  // namespace leakbound
