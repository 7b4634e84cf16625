#include "leakbound/audit.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "certify/arithmetic.h"
#include "certify/channel.h"
#include "certify/disclosure.h"
#include "certify/information.h"
#include "certify/joint.h"
#include "certify/plain_audit.h"
#include "certify/population.h"
#include "certify/strata.h"
#include "certify/validate.h"
#include "certify/verdict.h"
#include "model/columns.h"
#include "model/criterion_traits.h"

namespace leakbound {

namespace {

/// A measure that is a mean is averaged over the strata. Any other is the worst of them.
void add_stratum(Disclosure& all, Disclosure part, const Cells& kept, double share) {
  for (const auto& [name, leakage] : part.leakage) {
    double& total = all.leakage[name];
    total = find_criterion(name)->is_mean ? total + share * leakage : std::max(total, leakage);
  }
  for (Belief& belief : part.beliefs) {
    belief.given = kept;
    all.beliefs.push_back(std::move(belief));
  }
}

double share_of(const Counts& part, const Counts& whole) {
  return part.total().to_double() / whole.total().to_double();
}

/// Whether the mean of I(S;U|k) is within the bound, though some strata are not.
bool mean_information_holds(const std::vector<Stratum>& strata) {
  mpq_class excess;
  for (const auto& [kept, counts, spec, outputs] : strata) {
    const auto joint = certify::make_joint(counts, spec.secret, spec.useful, spec.reads, {});
    excess += certify::exact_weight(counts.total()) *
              mpq_class(information_excess_bits(joint, make_channel(joint, spec),
                                                spec.criterion.epsilon));
  }
  return excess <= 0;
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

/// audit_plain(), within each combination of the kept cells.
Audit audit_within_kept(const Counts& counts, const MechanismSpec& spec) {
  Audit result;
  result.holds = true;
  const std::vector<Stratum> strata = split_by_keep(counts, spec);
  for (const Stratum& stratum : strata) {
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
  const Criterion& criterion = spec.criterion;
  if (traits_of(criterion).id == CriterionId::kMi) {
    result.holds = result.holds || mean_information_holds(strata);
    double& leakage = result.disclosure.leakage.at(criterion.name);
    leakage = result.holds ? std::min(leakage, certify::limit_of(criterion.epsilon)) : leakage;
  }
  result.holds = result.holds && spec.outputs.size() <= criterion.max_outputs.value_or(SIZE_MAX);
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

Audit audit_one_weighting(const Counts& counts, const MechanismSpec& spec) {
  return spec.keep.empty() ? audit_plain(counts, spec) : audit_within_kept(counts, spec);
}

Audit audit_coded(const Counts& counts, const MechanismSpec& spec) {
  Audit result = audit_one_weighting(counts, spec);
  if (spec.survey_weight) {
    Audit weighted = audit_one_weighting(survey_weighted(counts, *spec.survey_weight), spec);
    result.holds = result.holds && weighted.holds;
    std::vector<std::uint32_t> failing;
    std::ranges::set_union(result.failing_outputs, weighted.failing_outputs,
                           std::back_inserter(failing));
    result.failing_outputs = std::move(failing);
    result.weighted = std::move(weighted.disclosure);
  }
  if (spec.confidence && !result.holds) {
    result.within_sampling_noise = is_within_sampling_noise(counts, spec);
  }
  return result;
}

}  // namespace

Columns audited_columns(const MechanismSpec& spec) {
  return union_of({spec.secret, spec.useful, spec.target, spec.keep,
                   spec.survey_weight ? Columns{*spec.survey_weight} : Columns{}});
}

Inspection inspect(const Counts& counts, const Columns& secret, const Columns& useful, double alpha,
                   const Columns& keep) {
  validate_roles(secret, useful, keep);
  validate_criterion({.name = "alpha-lift", .alpha = alpha});
  return keep.empty() ? inspect_plain(counts, secret, useful, alpha)
                      : inspect_within_kept(counts, secret, useful, alpha, keep);
}

Audit audit(const Counts& counts, const MechanismSpec& spec) {
  validate_spec(spec);
  return spec.coding.empty() ? audit_coded(counts, spec)
                             : audit_coded(recode(counts, spec.coding), spec);
}

}  // namespace leakbound
