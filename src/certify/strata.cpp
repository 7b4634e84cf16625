#include "certify/strata.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "certify/bound_rows.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {

namespace {

/// `whole` without its kernel, its outputs or its kept columns.
MechanismSpec empty_part(const MechanismSpec& whole, std::size_t strata) {
  MechanismSpec part{.secret = whole.secret,
                     .useful = whole.useful,
                     .target = whole.target,
                     .criterion = whole.criterion,
                     .reads = whole.reads,
                     .columns = whole.columns,
                     .outputs = {},
                     .kernel = {},
                     .survey_weight = whole.survey_weight,
                     .priority = whole.priority,
                     .method = whole.method};
  std::erase_if(part.reads, [&](const std::string& name) { return has_column(whole.keep, name); });
  if (whole.confidence) {
    part.confidence = confidence_per_stratum(*whole.confidence, strata);
  }
  return part;
}

/// Gives the stratum the outputs that its kernel names, and numbers them from 0.
void take_outputs(Stratum& stratum, const MechanismSpec& whole) {
  std::vector<std::uint32_t>& used = stratum.outputs;
  for (const KernelRow& row : stratum.spec.kernel) {
    used.insert(used.end(), row.outputs.begin(), row.outputs.end());
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (const std::uint32_t output : used) {
    stratum.spec.outputs.push_back(whole.outputs[output]);
  }
  for (KernelRow& row : stratum.spec.kernel) {
    for (std::uint32_t& output : row.outputs) {
      output = static_cast<std::uint32_t>(std::ranges::lower_bound(used, output) - used.begin());
    }
  }
}

}  // namespace

std::map<Cells, Counts> split_counts(const Counts& counts, const Columns& keep) {
  const std::vector<std::size_t> positions = find_columns(counts.columns(), keep);
  if (counts.size() == 0) {
    throw InputError("the table has no rows of positive weight");
  }
  std::map<Cells, Counts> parts;
  for (const auto& [cells, weight] : counts) {
    parts.try_emplace(pick(cells, positions), counts.columns()).first->second.add(cells, weight);
  }
  return parts;
}

double confidence_per_stratum(double confidence, std::size_t strata) {
  // The union bound. One step up covers the rounding of the subtraction from 1.
  return strata == 1 ? confidence
                     : std::nextafter(1 - (1 - confidence) / static_cast<double>(strata), 1.0);
}

std::vector<Stratum> split_by_keep(const Counts& counts, const MechanismSpec& spec) {
  std::map<Cells, Counts> parts = split_counts(counts, spec.keep);
  const MechanismSpec empty = empty_part(spec, parts.size());
  const std::vector<std::size_t> kept = find_columns(spec.reads, spec.keep);
  const std::vector<std::size_t> others = find_columns(spec.reads, empty.reads);
  std::map<Cells, std::vector<KernelRow>> kernels;
  for (const KernelRow& row : spec.kernel) {
    kernels[pick(row.input, kept)].push_back({pick(row.input, others), row.outputs, row.weights});
  }

  std::vector<Stratum> strata;
  for (auto& [cells, part] : parts) {
    const auto kernel = kernels.find(cells);
    if (kernel == kernels.end()) {
      throw InputError("the mechanism has never seen " + describe_cells(cells) + " in " +
                       describe_cells(spec.keep) +
                       "; design it again on a table that has this value");
    }
    strata.push_back({cells, std::move(part), empty, {}});
    strata.back().spec.kernel = std::move(kernel->second);
    take_outputs(strata.back(), spec);
  }
  return strata;
}

std::vector<Stratum> split_for_confidence(const Counts& counts, const MechanismSpec& spec) {
  const std::vector<SecretBound> bounds =
      secret_bounds(spec.secret, spec.criterion, spec.separately);
  std::vector<Stratum> all;
  for (const Stratum& kept : split_by_keep(counts, spec)) {
    std::vector<BoundRows> parts = split_by_bound(kept.counts, bounds, spec.given);
    for (BoundRows& part : parts) {
      MechanismSpec& own =
          all.emplace_back(Stratum{kept.kept, std::move(part.counts), kept.spec, kept.outputs})
              .spec;
      own.secret = part.bound.secret;
      own.criterion = part.bound.criterion;
      own.confidence = confidence_per_stratum(kept.spec.confidence.value(), parts.size());
    }
  }
  return all;
}

}  // namespace leakbound
