#include "certify/unprotected.h"

#include "certify/several_audit.h"
#include "model/several_bounds.h"

namespace leakbound {

MechanismSpec showing(const Columns& shown, const Counts& counts, MechanismSpec roles) {
  roles.reads = union_of({roles.keep, shown});
  roles.columns = {unused_name("group", roles.reads)};
  roles.outputs.clear();
  roles.kernel.clear();
  const auto positions = find_columns(roles.reads, shown);
  std::map<Cells, std::uint32_t> numbers;
  for (const auto& [cells, weight] : counts.select(roles.reads)) {
    const auto [entry, is_new] = numbers.try_emplace(pick(cells, positions), numbers.size());
    if (is_new) {
      roles.outputs.push_back({std::to_string(entry->second)});
    }
    roles.kernel.push_back({cells, {entry->second}, {kKernelDenominator}});
  }
  if (roles.criterion.max_outputs) {
    roles.criterion.max_outputs = roles.outputs.size();
  }
  return roles;
}

Inspection inspect_unprotected(const Counts& coded, const MechanismSpec& spec) {
  Inspection result = inspect(coded, spec.secret, spec.useful,
                              spec.criterion.alpha.value_or(kDefaultAlpha), spec.keep);
  if (has_several_bounds(spec)) {
    result.disclosure =
        certify::audit_each_bound(coded, showing(spec.useful, coded, spec)).disclosure;
  }
  return result;
}

}  // namespace leakbound
