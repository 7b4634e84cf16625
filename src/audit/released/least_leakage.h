#pragma once

#include <vector>

#include "audit/limits.h"

namespace leakbound {

/// Each measure of one output, or of several. Only `nats` adds up over outputs.
struct LeastLeakage {
  double lift = 0;
  double rise = 0;  ///< The greatest ln lift.
  double fall = 0;  ///< The greatest -ln lift.
  double alpha_lift = 0;
  double chi = 0;
  double l1 = 0;
  double weighted_l1 = 0;
  double ldp = 0;
  double nats = 0;
  /// It is about all the outputs together, so add() and least_leakage() leave it alone.
  double parity = 0;

  /// Takes in another output, whose `nats` count at `share`.
  void add(const LeastLeakage& other, double share);
};

/// The least of each measure for an output u with each P(u|s) within its `limits`.
LeastLeakage least_leakage(const std::vector<double>& prior, const std::vector<Limits>& limits,
                           double alpha);

}  // namespace leakbound
