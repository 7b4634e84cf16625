#include "leakbound/mechanism.h"

#include <utility>

#include "certify/population.h"
#include "leakbound/error.h"

namespace leakbound {

struct Mechanism::State {
  MechanismSpec spec;
  Counts counts;
  Audit certificate;
};

Mechanism::Mechanism(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Mechanism Mechanism::certify(const Counts& counts, MechanismSpec spec) {
  detail::Refusal unused;
  return certify(counts, std::move(spec), unused);
}

Mechanism Mechanism::certify(const Counts& counts, MechanismSpec spec, detail::Refusal& refusal) {
  Audit certificate = audit(counts, spec);
  if (!certificate.holds) {
    refusal.failing_outputs = certificate.failing_outputs;
    throw BoundError("the mechanism breaks its bound: " + describe_excess(spec, certificate));
  }
  // Other columns are dropped, since the counts are saved with the mechanism.
  const Columns columns = audited_columns(spec);
  Counts kept = counts.columns() == columns ? counts : counts.select(columns);
  if (!spec.coding.empty()) {
    kept = recode(kept, spec.coding);
  }
  if (const auto excess = spec.confidence ? population_excess(kept, spec) : std::nullopt) {
    throw BoundError("the bound cannot be certified for the population: " + *excess);
  }
  return Mechanism(std::make_shared<const State>(
      State{std::move(spec), std::move(kept), std::move(certificate)}));
}

const MechanismSpec& Mechanism::spec() const { return state_->spec; }

const Counts& Mechanism::counts() const { return state_->counts; }

const Audit& Mechanism::certificate() const { return state_->certificate; }

}  // namespace leakbound
