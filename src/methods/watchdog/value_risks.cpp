#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "certify/validate.h"
#include "leakbound/error.h"
#include "leakbound/watchdog.h"
#include "methods/watchdog/alpha_lift.h"
#include "model/columns.h"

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
