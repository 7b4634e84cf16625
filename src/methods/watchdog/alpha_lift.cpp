#include "methods/watchdog/alpha_lift.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "certify/validate.h"
#include "leakbound/error.h"
#include "leakbound/watchdog.h"
#include "model/dense.h"

namespace leakbound {
namespace watchdog {

void validate_order(double alpha) {
  if (!(alpha > 1)) {
    throw InputError(fmt::format("alpha is {}; it must be above 1, and may be infinite", alpha));
  }
}

double log_alpha_lift(const Sparse& lifts, const std::vector<double>& prior, double alpha) {
  const double largest = std::ranges::max(lifts, {}, &Entry::value).value;
  if (std::isinf(alpha)) {
    return std::max(std::log(largest), 0.0);
  }
  // With the largest lift factored out, no power overflows.
  double mean = 0;
  for (const auto& [s, lift] : lifts) {
    mean += prior[s] * std::pow(lift / largest, alpha);
  }
  return std::max(std::log(largest) + std::log(mean) / alpha, 0.0);
}

std::vector<double> log_alpha_lifts(const Source& source, double alpha) {
  std::vector<double> logs;
  logs.reserve(source.inputs());
  for (const Sparse& lifts : source.lifts) {
    logs.push_back(log_alpha_lift(lifts, source.secret_prior, alpha));
  }
  return logs;
}

bool same_risk(double a, double b) { return a == b || std::abs(a - b) <= 1e-14; }

void Sibson::add(double probability, double log_alpha_lift) {
  mean_rise_ += probability * std::expm1(log_alpha_lift);
  largest_ = std::max(largest_, log_alpha_lift);
}

double Sibson::mean_nats() const { return sibson_bound_nats(alpha_, std::log1p(mean_rise_)); }

double Sibson::max_nats() const { return sibson_bound_nats(alpha_, largest_); }

Sibson sibson_of(const Source& source, double alpha) {
  validate_order(alpha);
  Sibson sibson(alpha);
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    sibson.add(source.mass[y], log_alpha_lift(source.lifts[y], source.secret_prior, alpha));
  }
  return sibson;
}

}  // namespace watchdog

Matrix lift_matrix(const Matrix& joint) {
  Matrix lifts = dense::normalised_joint(joint);
  const std::vector<double> secret = dense::row_sums(lifts);
  const std::vector<double> useful = dense::column_sums(lifts);
  for (std::size_t s = 0; s < secret.size(); ++s) {
    for (std::size_t y = 0; y < useful.size(); ++y) {
      lifts[s][y] = secret[s] > 0 && useful[y] > 0 ? lifts[s][y] / useful[y] / secret[s] : 1;
    }
  }
  return lifts;
}

std::vector<double> alpha_lifts(const Matrix& joint, double alpha) {
  watchdog::validate_order(alpha);
  std::vector<double> lifts =
      watchdog::log_alpha_lifts(dense::source_of(dense::normalised_joint(joint)), alpha);
  for (double& lift : lifts) {
    lift = std::exp(lift);
  }
  return lifts;
}

double sibson_information_nats(const Matrix& joint, double alpha) {
  return watchdog::sibson_of(dense::source_of(dense::normalised_joint(joint)), alpha).mean_nats();
}

double max_sibson_information_nats(const Matrix& joint, double alpha) {
  return watchdog::sibson_of(dense::source_of(dense::normalised_joint(joint)), alpha).max_nats();
}

double sibson_bound_nats(double alpha, double epsilon) {
  watchdog::validate_order(alpha);
  validate_criterion({.epsilon = epsilon});
  return std::isinf(alpha) ? epsilon : alpha / (alpha - 1) * epsilon;
}

}  // namespace leakbound
