#pragma once

#include <vector>

#include "model/source.h"

namespace leakbound::watchdog {

/// Throws InputError unless `alpha` is above 1.
void validate_order(double alpha);

/// The logarithm of the α-lift of one value or output. It is never negative.
double log_alpha_lift(const Sparse& lifts, const std::vector<double>& prior, double alpha);

/// The same for each input.
std::vector<double> log_alpha_lifts(const Source& source, double alpha);

/// Whether two risks differ by no more than rounding.
bool same_risk(double a, double b);

/// Sibson information and its maximum form, gathered output by output.
class Sibson {
 public:
  explicit Sibson(double alpha) : alpha_(alpha) {}

  void add(double probability, double log_alpha_lift);
  [[nodiscard]] double mean_nats() const;
  [[nodiscard]] double max_nats() const;

 private:
  double alpha_;
  /// The mean α-lift less 1, which keeps its digits when little leaks.
  double mean_rise_ = 0;
  double largest_ = 0;
};

/// For publishing each input as it is.
Sibson sibson_of(const Source& source, double alpha);

}  // namespace leakbound::watchdog
