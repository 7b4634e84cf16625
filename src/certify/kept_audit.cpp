#include "certify/kept_audit.h"

#include <algorithm>
#include <utility>

#include "certify/channel.h"
#include "certify/disclosure.h"
#include "certify/information.h"
#include "certify/joint.h"
#include "certify/plain_audit.h"
#include "certify/strata.h"
#include "table/columns.h"

namespace leakbound {

namespace {

/// Information is averaged over the strata. Every other measure is the worst of them.
void add_stratum(Disclosure& all, Disclosure part, const Cells& kept, double share) {
  for (const auto& [name, leakage] : part.leakage) {
    double& total = all.leakage[name];
    total = name == "mi" ? total + share * leakage : std::max(total, leakage);
  }
  for (Belief& belief : part.beliefs) {
    belief.given = kept;
    all.beliefs.push_back(std::move(belief));
  }
}

double share_of(const Counts& part, const Counts& whole) {
  return part.total().to_double() / whole.total().to_double();
}

/// The mechanism whose output is the whole released row, and whose useful columns are (K,Y).
MechanismSpec whole_row_spec(const MechanismSpec& spec) {
  MechanismSpec whole = spec;
  whole.useful = union_of({spec.keep, spec.useful});
  whole.columns.insert(whole.columns.begin(), spec.keep.begin(), spec.keep.end());
  whole.outputs.clear();
  const std::vector<std::size_t> kept = find_columns(spec.reads, spec.keep);
  std::map<std::pair<Cells, std::uint32_t>, std::uint32_t> numbers;
  for (KernelRow& row : whole.kernel) {
    const Cells given = pick(row.input, kept);
    for (std::uint32_t& output : row.outputs) {
      const auto [entry, is_new] =
          numbers.try_emplace({given, output}, static_cast<std::uint32_t>(numbers.size()));
      if (is_new) {
        Cells& cells = whole.outputs.emplace_back(given);
        cells.insert(cells.end(), spec.outputs[output].begin(), spec.outputs[output].end());
      }
      output = entry->second;
    }
  }
  return whole;
}

void measure_whole_row(const Counts& counts, const MechanismSpec& spec, Audit& result) {
  const MechanismSpec whole = whole_row_spec(spec);
  const certify::Joint joint = certify::make_joint(counts, spec.secret, whole.useful, spec.reads,
                                                   spec.target.empty() ? spec.useful : spec.target);
  const certify::Channel channel = make_channel(joint, whole);
  result.whole_row =
      measure_disclosure(joint, channel, spec.criterion.alpha.value_or(kDefaultAlpha));
  result.information_bits = information_bits(joint, channel);
  result.raw_information_bits = raw_information_bits(joint);
}

}  // namespace

Audit audit_within_kept(const Counts& counts, const MechanismSpec& spec) {
  Audit result;
  result.holds = true;
  for (const Stratum& stratum : split_by_keep(counts, spec)) {
    Audit part = audit_plain(stratum.counts, stratum.spec);
    const double share = share_of(stratum.counts, counts);
    result.holds = result.holds && part.holds;
    for (const std::uint32_t output : part.failing_outputs) {
      result.failing_outputs.push_back(stratum.outputs[output]);
    }
    add_stratum(result.disclosure, std::move(part.disclosure), stratum.kept, share);
    result.outputs += part.outputs;
    result.extra_leakage_given_useful_bits += share * part.extra_leakage_given_useful_bits;
    if (part.unchanged) {
      result.unchanged = result.unchanged.value_or(0) + share * *part.unchanged;
    }
  }
  std::vector<std::uint32_t>& failing = result.failing_outputs;
  std::ranges::sort(failing);
  failing.erase(std::unique(failing.begin(), failing.end()), failing.end());
  measure_whole_row(counts, spec, result);
  return result;
}

Inspection inspect_within_kept(const Counts& counts, const Columns& secret, const Columns& useful,
                               double alpha, const Columns& keep) {
  Inspection result = inspect_plain(counts, secret, useful, alpha);
  result.disclosure = {};
  for (const auto& [kept, part] : split_counts(counts, keep)) {
    add_stratum(result.disclosure, inspect_plain(part, secret, useful, alpha).disclosure, kept,
                share_of(part, counts));
  }
  return result;
}

}  // namespace leakbound
