#include "certify/later_table.h"

#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "coding/recoder.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {

MechanismSpec checkable_part(MechanismSpec spec, const Columns& counted) {
  if (!has_columns(counted, spec.target)) {
    spec.target.clear();
  }
  if (spec.survey_weight && !has_column(counted, *spec.survey_weight)) {
    spec.survey_weight.reset();
  }
  return spec;
}

SampledSecrets::SampledSecrets(const MechanismSpec& spec, const Counts& design_counts,
                               const Columns& counted)
    : columns_(union_of({spec.keep, spec.secret})), positions_(find_columns(counted, columns_)) {
  for (const auto& [cells, weight] : design_counts.select(columns_)) {
    sampled_.insert(cells);
  }
}

std::optional<std::string> SampledSecrets::describe_unsampled(const Cells& coded) const {
  if (sampled_.empty() || sampled_.contains(pick(coded, positions_))) {
    return std::nullopt;
  }
  return describe_cells(pick(coded, positions_)) + " in " + describe_cells(columns_);
}

void leave_out_uncovered(Coverage& rows, const MechanismSpec& spec,
                         const Certification& certification) {
  const Columns columns = rows.seen.columns();
  const Recoder recoder(spec.coding, columns);
  const SampledSecrets sampled =
      certification.mechanism && spec.confidence
          ? SampledSecrets(spec, certification.mechanism->counts(), columns)
          : SampledSecrets();
  // Empty for a row that is covered.
  const auto why_not = [&](const Cells& cells) -> std::optional<Message> {
    try {
      const auto secret = sampled.describe_unsampled(recoder.apply(cells));
      return secret ? std::optional(compose("the mechanism has never seen {}", *secret))
                    : std::nullopt;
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
