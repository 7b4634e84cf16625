#include "leakbound/audit.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "certify/kept_audit.h"
#include "certify/plain_audit.h"
#include "certify/population.h"
#include "certify/validate.h"
#include "model/columns.h"

namespace leakbound {

namespace {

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
