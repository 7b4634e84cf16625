#include "certify/plain_audit.h"

#include <algorithm>

#include "certify/arithmetic.h"
#include "certify/channel.h"
#include "certify/disclosure.h"
#include "certify/information.h"
#include "certify/joint.h"
#include "certify/priority.h"
#include "certify/verdict.h"

namespace leakbound {

Audit audit_plain(const Counts& counts, const MechanismSpec& spec) {
  const Criterion& criterion = spec.criterion;
  const certify::Joint joint =
      certify::make_joint(counts, spec.secret, spec.useful, spec.reads, spec.target);
  const certify::Channel channel = make_channel(joint, spec);
  const certify::Verdict verdict = decide(joint, channel, criterion);

  Audit result;
  result.holds = verdict.holds;
  for (std::uint32_t listed = 0; listed < spec.outputs.size(); ++listed) {
    if (std::ranges::binary_search(verdict.failing_outputs, channel.distinct[listed])) {
      result.failing_outputs.push_back(listed);
    }
  }
  result.disclosure = measure_disclosure(joint, channel, criterion.alpha.value_or(kDefaultAlpha));
  if (result.holds) {
    // The limit is proven, so a figure above it is only the rounding of the report.
    double& leakage = result.disclosure.leakage.at(criterion.name);
    leakage = std::min(leakage, certify::limit_of(criterion.epsilon));
  }
  result.outputs =
      std::ranges::count_if(channel.arcs, [](const auto& arcs) { return !arcs.empty(); });

  result.raw_information_bits = raw_information_bits(joint);
  result.information_bits = information_bits(joint, channel);
  if (spec.target.empty() || spec.reads.size() == spec.useful.size()) {
    // Only by reading the secret can an output say more about a target than Y does.
    result.information_bits = std::min(result.information_bits, result.raw_information_bits);
  }
  result.extra_leakage_given_useful_bits = extra_leakage_given_useful_bits(joint, channel);
  if (spec.columns == spec.useful) {
    result.unchanged = unchanged_share(joint, channel, spec);
  }
  if (!spec.priority.empty()) {
    result.priority = check_priority(counts, spec);
    result.holds = result.holds && result.priority->holds;
  }
  return result;
}

Inspection inspect_plain(const Counts& counts, const Columns& secret, const Columns& useful,
                         double alpha) {
  const certify::Joint joint = certify::make_joint(counts, secret, useful, useful, {});
  return {.useful_values = joint.useful_values.size(),
          .useful_bits = raw_information_bits(joint),
          .secret_bits = secret_entropy_bits(joint),
          .disclosure = measure_disclosure(joint, identity_channel(joint), alpha)};
}

}  // namespace leakbound
