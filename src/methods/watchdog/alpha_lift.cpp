#include "methods/watchdog/alpha_lift.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "certify/validate.h"
#include "leakbound/error.h"
#include "leakbound/watchdog.h"
#include "model/columns.h"
#include "model/dense.h"

namespace leakbound {
namespace {

struct Secrets {
  std::map<Cells, std::uint32_t> codes;
  std::vector<Cells> values;
  std::vector<double> prior;
};

Secrets secrets_of(const Counts& counts, const Columns& secret) {
  Secrets secrets;
  for (const auto& [cells, weight] : counts.select(secret)) {
    secrets.codes.emplace_hint(secrets.codes.end(), cells, secrets.values.size());
    secrets.values.push_back(cells);
    secrets.prior.push_back(weight.to_double() / counts.total().to_double());
  }
  return secrets;
}

ValueRisk risk_of(Cells value, const Sparse& masses, const Secrets& secrets, double alpha) {
  Sparse lifts = normalised(masses);
  for (auto& [s, lift] : lifts) {
    lift /= secrets.prior[s];
  }
  const Entry most = std::ranges::max(lifts, {}, &Entry::value);
  const double least = lifts.size() < secrets.prior.size()
                           ? -std::numeric_limits<double>::infinity()
                           : std::log(std::ranges::min(lifts, {}, &Entry::value).value);
  return {.value = std::move(value),
          .probability = sum(masses),
          .log_alpha_lift = watchdog::log_alpha_lift(lifts, secrets.prior, alpha),
          .log_max_lift = std::max(std::log(most.value), 0.0),
          .log_min_lift = std::min(least, 0.0),
          .raised_secret = secrets.values[most.index],
          .prior = secrets.prior[most.index],
          .posterior = std::ranges::find(masses, most.index, &Entry::index)->value / sum(masses)};
}

}  // namespace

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

// This does without number_counts(), whose limits are the solver's.
ValueRisks value_risks(const Counts& counts, const Columns& secret, const Columns& useful,
                       double alpha) {
  validate_roles(secret, useful);
  watchdog::validate_order(alpha);
  if (counts.size() == 0) {
    throw InputError("the table has no rows of positive weight");
  }
  const Secrets secrets = secrets_of(counts, secret);
  const auto secret_positions = find_columns(counts.columns(), secret);
  const auto useful_positions = find_columns(counts.columns(), useful);
  const double total = counts.total().to_double();
  std::map<Cells, Sparse> masses;
  for (const auto& [cells, weight] : counts) {
    // A share too small for a double has no lift to speak of.
    if (const double share = weight.to_double() / total;
        share >= std::numeric_limits<double>::min()) {
      masses[pick(cells, useful_positions)].push_back(
          {secrets.codes.at(pick(cells, secret_positions)), share});
    }
  }

  ValueRisks risks;
  risks.values.reserve(masses.size());
  watchdog::Sibson sibson(alpha);
  while (!masses.empty()) {
    auto node = masses.extract(masses.begin());
    const ValueRisk& risk = risks.values.emplace_back(
        risk_of(std::move(node.key()), compacted(std::move(node.mapped())), secrets, alpha));
    sibson.add(risk.probability, risk.log_alpha_lift);
  }
  std::ranges::stable_sort(risks.values, std::greater{}, [](const ValueRisk& risk) {
    return std::tuple(risk.log_alpha_lift, risk.probability);
  });
  risks.sibson_nats = sibson.mean_nats();
  risks.max_sibson_nats = sibson.max_nats();
  return risks;
}

}  // namespace leakbound
