#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// The rows of each combination of kept cells, with all their columns.
std::map<Cells, Counts> split_counts(const Counts& counts, const Columns& keep);

/// The confidence that each of so many strata needs, for all to hold at once with `confidence`.
double confidence_per_stratum(double confidence, std::size_t strata);

/// A mechanism as it acts on the rows that share their kept cells.
struct Stratum {
  Cells kept;
  Counts counts;
  /// Has no kept columns, only the outputs that these rows can get, and its share of a confidence.
  MechanismSpec spec;
  /// For each of those outputs, its number in the whole spec.
  std::vector<std::uint32_t> outputs;
};

/// `spec` must be valid and `counts` coded. Without kept columns there is one stratum.
std::vector<Stratum> split_by_keep(const Counts& counts, const MechanismSpec& spec);

/// For a confidence: the same, and within each stratum one for each secret that is bounded and each
/// value of the given columns. Each has one bound, and an equal share of its stratum's risk.
std::vector<Stratum> split_for_confidence(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound
