#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "leakbound/bounds.h"
#include "leakbound/design.h"
#include "leakbound/error.h"
#include "model/dense.h"
#include "support/sources.h"

namespace leakbound {

inline Matrix joint_from(const Matrix& channel, const std::vector<double>& prior) {
  return dense::rescaled({}, channel, prior);
}

/// The counts of S, Y and a target T that depends on Y alone.
inline Counts counts_with_target(const Matrix& joint, const Matrix& target) {
  Counts counts({"S", "Y", "T"});
  for (std::size_t t = 0; t < target.size(); ++t) {
    for (const auto& [cells, weight] : counts_of(dense::rescaled({}, joint, target[t]))) {
      counts.add({cells[0], cells[1], std::to_string(t)}, weight);
    }
  }
  return counts;
}

inline double kept_nats(const Design& design) { return kept_bits(design) * kNatsPerBit; }

inline double detail_of(const Design& design, const std::string& name) {
  return std::get<double>(design.details.at(name));
}

/// The rows of one paper.
std::vector<PaperBound> chi2_rows(const Counts& counts, const Problem& problem);
std::vector<PaperBound> watchdog_rows(const Counts& counts, const Problem& problem);

const PaperBound& row_named(const std::vector<PaperBound>& rows, const std::string& name);

/// Checks every row that speaks of the optimum against it, and returns how many do.
std::size_t expect_rows_bracket(const std::vector<PaperBound>& rows, const Design& optimum);

}  // namespace leakbound
