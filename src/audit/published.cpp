#include "audit/published.h"

#include "certify/validate.h"
#include "model/columns.h"
#include "model/criterion_traits.h"

namespace leakbound {

Criterion settle_bound(const Criterion& bound) {
  Criterion settled = canonical(bound);
  validate_criterion(settled);
  return settled;
}

bool meets_bound(const Counts& counts, const Columns& secret, const Columns& seen,
                 const Columns& keep, const Criterion& bound) {
  MechanismSpec identity{.secret = secret,
                         .useful = seen,
                         .target = {},
                         .criterion = bound,
                         .reads = union_of({keep, seen}),
                         .columns = seen,
                         .outputs = {},
                         .kernel = {},
                         .keep = keep};
  const std::vector<std::size_t> positions = find_columns(identity.reads, seen);
  std::map<Cells, std::uint32_t> numbers;
  for (const auto& [cells, weight] : counts.select(identity.reads)) {
    const auto [entry, is_new] =
        numbers.try_emplace(pick(cells, positions), static_cast<std::uint32_t>(numbers.size()));
    if (is_new) {
      identity.outputs.push_back(entry->first);
    }
    identity.kernel.push_back({cells, {entry->second}, {kKernelDenominator}});
  }
  if (traits_of(bound).needs_output_cap || bound.max_outputs) {
    // A cap limits what a design may list. Here the groups are given, and only measured.
    identity.criterion.max_outputs = identity.outputs.size();
  }
  return audit(counts, identity).holds;
}

}  // namespace leakbound
