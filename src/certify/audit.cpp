#include "leakbound/audit.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/real.h"
#include "certify/channel.h"
#include "certify/disclosure.h"
#include "certify/information.h"
#include "certify/joint.h"
#include "certify/parity.h"
#include "certify/population.h"
#include "certify/several_audit.h"
#include "certify/strata.h"
#include "certify/validate.h"
#include "certify/verdict.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

using certify::add_stratum;
using certify::Joint;
using certify::Output;

/// Enough to tell differences far below the tolerance, and much quicker than Real's default.
constexpr mpfr_prec_t kLogarithmBits = 64;

enum class Sign { kPlus, kMinus };

/// Sets `bits` to plus or minus I(U; part), rounded up. The minus sign goes inside the logarithm,
/// as the inverse of each lift, so that every step rounds the same way.
void set_information_up(Real& bits, Sign sign, const Counts& counts, const MechanismSpec& spec,
                        const Columns& part) {
  const Joint joint = certify::make_joint(counts, part, spec.useful, spec.reads, {});
  Real term(kLogarithmBits);
  mpfr_set_zero(bits.get(), 1);
  for_each_output(joint, make_channel(joint, spec), [&](const Output& output) {
    for (const std::uint32_t s : output.secrets) {
      const mpz_class together = output.mass[s] * joint.total;
      const mpz_class apart = joint.secret_mass[s] * output.total;
      if (sign == Sign::kPlus) {
        term.set_ratio_up(together, apart);
      } else {
        term.set_ratio_up(apart, together);
      }
      mpfr_log2(term.get(), term.get(), MPFR_RNDU);
      mpfr_mul_z(term.get(), term.get(), output.mass[s].get_mpz_t(), MPFR_RNDU);
      mpfr_add(bits.get(), bits.get(), term.get(), MPFR_RNDU);
    }
  });
  mpfr_div_z(bits.get(), bits.get(), total_output_mass(joint).get_mpz_t(), MPFR_RNDU);
}

/// Decides I(U;S1) <= I(U;S2) for a valid spec that has a priority and no kept columns. Like any
/// bound of zero, that on the difference holds to kSmallestExactBound bits: exact ties are common,
/// and no rounded logarithm can prove one. Every step rounds against the mechanism.
PriorityLeakage check_priority(const Counts& counts, const MechanismSpec& spec) {
  Columns others = spec.secret;
  std::erase_if(others, [&](const std::string& column) {
    return std::ranges::find(spec.priority, column) != spec.priority.end();
  });
  Real excess;
  Real minus_other;
  set_information_up(excess, Sign::kPlus, counts, spec, spec.priority);
  set_information_up(minus_other, Sign::kMinus, counts, spec, others);

  PriorityLeakage result{.priority_bits = std::max(0.0, mpfr_get_d(excess.get(), MPFR_RNDN)),
                         .other_bits = std::max(0.0, -mpfr_get_d(minus_other.get(), MPFR_RNDN))};
  mpfr_add(excess.get(), excess.get(), minus_other.get(), MPFR_RNDU);
  const mpq_class tolerance = certify::shortest_decimal(kSmallestExactBound);
  result.holds = mpfr_cmp_q(excess.get(), tolerance.get_mpq_t()) <= 0;
  // MPFR keeps constants per thread, and would leak them when the caller's thread ends.
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return result;
}

/// Checks the criterion of a valid spec on coded counts, as though they were the whole table. It
/// looks at no kept column, survey weight or confidence.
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
    if (part.priority) {
      PriorityLeakage& all =
          result.priority.emplace(result.priority.value_or(PriorityLeakage{.holds = true}));
      all = {all.priority_bits + share * part.priority->priority_bits,
             all.other_bits + share * part.priority->other_bits, all.holds && part.priority->holds};
    }
    if (part.unchanged) {
      result.unchanged = result.unchanged.value_or(0) + share * *part.unchanged;
    }
  }
  const Criterion& criterion = spec.criterion;
  if (traits_of(criterion).id == CriterionId::kMi) {
    result.holds = result.holds ||
                   ((!result.priority || result.priority->holds) && mean_information_holds(strata));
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
  Audit result = spec.keep.empty() ? audit_plain(counts, spec) : audit_within_kept(counts, spec);
  if (has_several_bounds(spec)) {
    // So far it is the audit of this release alone, for the whole secret. Its utility stands.
    if (spec.keep.empty() && (spec.separately || !known_columns(spec).empty())) {
      result.whole_row = std::move(result.disclosure);
    }
    Audit bounded = certify::audit_each_bound(counts, spec);
    result.holds = bounded.holds;
    result.failing_outputs = std::move(bounded.failing_outputs);
    result.disclosure = std::move(bounded.disclosure);
    result.each_secret = std::move(bounded.each_secret);
  }
  return result;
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
  if (!spec.target.empty()) {
    const Joint joint = certify::make_joint(counts, spec.secret, spec.target, spec.target, {});
    certify::ParityMeter meter(joint);
    for_each_output(joint, identity_channel(joint),
                    [&](const Output& output) { meter.add(output); });
    result.target_parity = meter.greatest();
  }
  if (spec.confidence && !result.holds) {
    result.within_sampling_noise = is_within_sampling_noise(counts, spec);
  }
  return result;
}

}  // namespace

Columns audited_columns(const MechanismSpec& spec) {
  return union_of({spec.secret, spec.useful, spec.target, spec.keep,
                   spec.survey_weight ? Columns{*spec.survey_weight} : Columns{},
                   context_columns(spec)});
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
