#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "info/dense.h"
#include "leakbound/bounds.h"
#include "leakbound/design.h"
#include "leakbound/error.h"

namespace leakbound {

inline Matrix joint_from(const Matrix& channel, const std::vector<double>& prior) {
  return dense::rescaled({}, channel, prior);
}

/// Whole counts from `least` to `most`, with `diagonal` more on the diagonal.
inline Matrix random_counts(std::mt19937_64& random, std::size_t rows, std::size_t columns,
                            unsigned least = 1, unsigned most = 40, unsigned diagonal = 0) {
  Matrix counts(rows, std::vector<double>(columns));
  for (std::size_t s = 0; s < rows; ++s) {
    for (std::size_t y = 0; y < columns; ++y) {
      counts[s][y] =
          static_cast<double>(least + random() % (most - least + 1) + (s == y ? diagonal : 0));
    }
  }
  return counts;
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

inline Problem problem_for(std::string method, Criterion criterion, Columns target = {}) {
  return {.secret = {"S"},
          .useful = {"Y"},
          .criterion = std::move(criterion),
          .target = std::move(target),
          .method = std::move(method)};
}

inline double kept_nats(const Design& design) {
  return design.mechanism.certificate().information_bits * kNatsPerBit;
}

inline double detail(const Design& design, const std::string& name) {
  return std::get<double>(design.details.at(name));
}

/// The rows of one paper.
std::vector<PaperBound> chi2_rows(const Counts& counts, const Problem& problem);
std::vector<PaperBound> watchdog_rows(const Counts& counts, const Problem& problem);

const PaperBound& row_named(const std::vector<PaperBound>& rows, const std::string& name);

/// Checks every row that speaks of the optimum against it, and returns how many do.
std::size_t expect_rows_bracket(const std::vector<PaperBound>& rows, const Design& optimum);

}  // namespace leakbound
