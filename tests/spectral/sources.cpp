#include "spectral/sources.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "methods/core/construction.h"

namespace leakbound {
namespace {

std::vector<PaperBound> rows_of(void (*add)(const MethodInput&, std::vector<PaperBound>&),
                                const Counts& counts, const Problem& problem) {
  const NumberedCounts numbered = number_counts(counts, problem);
  Control control;
  std::vector<PaperBound> rows;
  add({counts, problem, numbered, control}, rows);
  for (const PaperBound& row : rows) {
    EXPECT_EQ(row.value.has_value(), row.reason.empty()) << row.name;
  }
  return rows;
}

}  // namespace

std::vector<PaperBound> chi2_rows(const Counts& counts, const Problem& problem) {
  return rows_of(add_chi2_bounds, counts, problem);
}

std::vector<PaperBound> watchdog_rows(const Counts& counts, const Problem& problem) {
  return rows_of(add_watchdog_bounds, counts, problem);
}

const PaperBound& row_named(const std::vector<PaperBound>& rows, const std::string& name) {
  return rows.at(std::ranges::find(rows, name, &PaperBound::name) - rows.begin());
}

std::size_t expect_rows_bracket(const std::vector<PaperBound>& rows, const Design& optimum) {
  const double bits = kept_bits(optimum);
  std::size_t checked = 0;
  for (const PaperBound& row : rows) {
    if (row.about_optimum && row.kind != BoundKind::kApproximation) {
      const double above = row.value.value() - bits;
      EXPECT_LE(row.kind == BoundKind::kLower ? above : -above, kOptimalGap) << row.name;
      ++checked;
    }
  }
  return checked;
}

}  // namespace leakbound
