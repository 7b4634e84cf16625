#include "certify/later_table.h"

#include <algorithm>

#include "base/text.h"
#include "base/wording.h"
#include "coding/encoder.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/several_bounds.h"

namespace leakbound {

Certification try_to_certify(const Counts& counts, const MechanismSpec& spec, bool are_stored) {
  Certification result{.on_stored_counts = are_stored};
  try {
    result.mechanism = Mechanism::certify(counts, spec);
  } catch (const BoundError& error) {
    result.why_not = error.message();
  } catch (const InputError& error) {
    // Some criteria, and fractional counts, allow no confidence at all.
    if (!spec.confidence) {
      throw;
    }
    result.why_not = error.message();
  }
  return result;
}

Certification certify_confidence(const MechanismFile& file) {
  return file.spec.confidence && file.counts ? try_to_certify(*file.counts, file.spec, true)
                                             : Certification();
}

MechanismSpec as_certified(MechanismSpec spec, const Certification& certification) {
  if (!certification.mechanism) {
    spec.confidence.reset();
  }
  return spec;
}

Message describe_confidence(double confidence, const Certification& certification) {
  const std::string claim = confidence_level(confidence) + " for the population";
  if (!certification.mechanism) {
    return compose("{}: NOT CERTIFIED on {} ({})", claim,
                   certification.on_stored_counts ? "the file's counts" : "this table",
                   certification.why_not);
  }
  if (!certification.on_stored_counts) {
    return claim + ": certified with this table as the design's rows, since the file stores none";
  }
  const auto rows = certification.mechanism->counts().total().count();
  return fmt::format(
      "{}: certified on the {} that the file stores", claim,
      rows ? counted(*rows, certification.mechanism->spec().learned ? "held-out row" : "row")
           : "counts");
}

bool draws_at_random(const MechanismSpec& spec) {
  return std::ranges::any_of(spec.kernel,
                             [](const KernelRow& row) { return row.outputs.size() > 1; });
}

KernelRows::KernelRows(const MechanismSpec& spec, const Columns& columns, const Coding& coding)
    : spec_(&spec), positions_(find_columns(columns, spec.reads)), recoder_(coding, spec.reads) {
  for (const KernelRow& row : spec.kernel) {
    rows_.emplace(row.input, &row);
  }
}

const KernelRow* KernelRows::find(const Cells& cells) const {
  try {
    const auto row = rows_.find(recoder_.apply(pick(cells, positions_)));
    return row == rows_.end() ? nullptr : row->second;
  } catch (const InputError&) {
    return nullptr;
  }
}

std::string KernelRows::describe_unseen(const Cells& cells) const {
  return "has never seen " + describe_cells(pick(cells, positions_)) + " in " +
         describe_cells(spec_->reads);
}

Coverage coverage(const Counts& counts, const std::vector<MechanismSpec>& specs) {
  std::vector<KernelRows> kernels;
  kernels.reserve(specs.size());
  for (const MechanismSpec& spec : specs) {
    kernels.emplace_back(spec, counts.columns());
  }
  Coverage result{Counts(counts.columns()), Counts(counts.columns())};
  for (const auto& [cells, weight] : counts) {
    std::size_t known = 0;
    while (known < kernels.size() && kernels[known].find(cells) != nullptr) {
      ++known;
    }
    (known == kernels.size() ? result.seen : result.unseen).add(cells, weight);
    if (known < kernels.size() && result.first_unseen.empty()) {
      result.first_unseen =
          (specs.size() == 1 ? "the mechanism " : "mechanism " + std::to_string(known + 1) + ' ') +
          kernels[known].describe_unseen(cells);
      result.first_unseen_as_data = result.first_unseen;
    }
  }
  return result;
}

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
    : columns_(union_of(
          {spec.keep, has_columns(counted, spec.given) ? spec.given : Columns(), spec.secret})),
      positions_(find_columns(counted, columns_)) {
  for (const auto& [cells, weight] : whole_design_table(&design_counts, spec).select(columns_)) {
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
