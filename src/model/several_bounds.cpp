#include "model/several_bounds.h"

#include <algorithm>

#include "model/criterion_traits.h"

namespace leakbound {
namespace {

/// What a reader needs in order to weigh the outputs of `spec`, with the coding of its inputs.
MechanismSpec without_claims(const MechanismSpec& spec, const Coding& coding) {
  MechanismSpec kernel{.secret = spec.secret,
                       .useful = spec.useful,
                       .target = {},
                       .criterion = {},
                       .reads = spec.reads,
                       .columns = spec.columns,
                       .outputs = spec.outputs,
                       .kernel = spec.kernel,
                       .keep = spec.keep,
                       .coding = coding,
                       .learned = spec.learned};
  std::erase_if(kernel.coding,
                [&](const auto& column) { return !has_column(spec.reads, column.first); });
  return kernel;
}

}  // namespace

std::vector<SecretBound> secret_bounds(const Columns& secret, const Criterion& criterion,
                                       bool separately) {
  Criterion common = criterion;
  common.max_outputs.reset();
  common.epsilon_of.clear();
  if (!separately) {
    return {{secret, common}};
  }
  std::vector<SecretBound> bounds;
  for (const std::string& column : secret) {
    const auto own = criterion.epsilon_of.find(column);
    bounds.push_back(
        {{column}, own == criterion.epsilon_of.end() ? common : at_epsilon(common, own->second)});
  }
  return bounds;
}

std::vector<MechanismSpec> earlier_releases(const std::vector<MechanismSpec>& named) {
  std::vector<MechanismSpec> releases;
  releases.reserve(named.size());
  for (const MechanismSpec& spec : named) {
    releases.push_back(without_claims(spec, spec.coding));
  }
  for (const MechanismSpec& spec : named) {
    std::vector<MechanismSpec> before;
    for (const MechanismSpec& earlier : spec.after) {
      const MechanismSpec& release = before.emplace_back(without_claims(earlier, spec.coding));
      if (std::ranges::count(before, release) > std::ranges::count(releases, release)) {
        releases.push_back(release);
      }
    }
  }
  return releases;
}

}  // namespace leakbound
