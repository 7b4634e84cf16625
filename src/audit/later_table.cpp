#include "audit/later_table.h"

#include <utility>

#include "base/text.h"
#include "coding/recoder.h"
#include "leakbound/error.h"
#include "table/columns.h"

namespace leakbound {
namespace {

Columns kept_and_secret(const MechanismSpec& spec) { return union_of({spec.keep, spec.secret}); }

}  // namespace

MechanismSpec checkable_part(MechanismSpec spec, const Columns& counted) {
  if (!has_columns(counted, spec.target)) {
    spec.target.clear();
  }
  if (spec.survey_weight && !has_column(counted, *spec.survey_weight)) {
    spec.survey_weight.reset();
  }
  return spec;
}

std::set<Cells> sampled_secrets(const MechanismSpec& spec, const Counts& design_counts) {
  std::set<Cells> sampled;
  for (const auto& [cells, weight] : design_counts.select(kept_and_secret(spec))) {
    sampled.insert(cells);
  }
  return sampled;
}

void leave_out_uncovered(Coverage& rows, const MechanismSpec& spec,
                         const Certification& certification) {
  const Columns columns = rows.seen.columns();
  const Recoder recoder(spec.coding, columns);
  const auto positions = find_columns(columns, kept_and_secret(spec));
  std::set<Cells> sampled;
  if (const auto& certified = certification.mechanism; certified && spec.confidence) {
    sampled = sampled_secrets(certified->spec(), certified->counts());
  }
  // Empty for a row that is covered.
  const auto why_not = [&](const Cells& cells) -> std::string {
    try {
      const Cells secret = pick(recoder.apply(cells), positions);
      return sampled.empty() || sampled.contains(secret)
                 ? ""
                 : "the mechanism has never seen " + describe_cells(secret) + " in " +
                       describe_cells(kept_and_secret(spec));
    } catch (const InputError& error) {
      return error.what();
    }
  };
  for (const auto& [cells, weight] : std::exchange(rows.seen, Counts(columns))) {
    std::string reason = why_not(cells);
    (reason.empty() ? rows.seen : rows.unseen).add(cells, weight);
    if (rows.first_unseen.empty()) {
      rows.first_unseen = std::move(reason);
    }
  }
}

Audit audit_later_table(const Counts& counts, const MechanismSpec& spec,
                        const Certification& certification) {
  Audit result = audit(counts, as_certified(spec, certification));
  if (result.within_sampling_noise) {
    Coverage rows{counts, Counts(counts.columns())};
    leave_out_uncovered(rows, spec, certification);
    result.within_sampling_noise = rows.unseen.size() == 0;
  }
  return result;
}

}  // namespace leakbound
