#include "certify/later_table.h"

#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "coding/recoder.h"
#include "leakbound/error.h"
#include "model/columns.h"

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
  const auto why_not = [&](const Cells& cells) -> std::optional<Message> {
    try {
      const Cells secret = pick(recoder.apply(cells), positions);
      if (sampled.empty() || sampled.contains(secret)) {
        return std::nullopt;
      }
      return compose("the mechanism has never seen {} in {}", describe_cells(secret),
                     describe_cells(kept_and_secret(spec)));
    } catch (const InputError& error) {
      return error.message();
    }
  };
  for (const auto& [cells, weight] : std::exchange(rows.seen, Counts(columns))) {
    const std::optional<Message> reason = why_not(cells);
    (reason ? rows.unseen : rows.seen).add(cells, weight);
    if (reason && rows.first_unseen.empty()) {
      rows.first_unseen = spell(*reason);
      rows.first_unseen_as_data = *reason;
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
