// The certificate of a learned mechanism: a test of the finished kernel on rows that it never saw.
// docs/learning.md has the argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/matrix.h"
#include "leakbound/mechanism_spec.h"
#include "model/criterion_traits.h"

namespace leakbound {

/// Under "parity" the test takes every set of outputs in turn.
inline constexpr std::size_t kMostLearnedOutputs = 12;

/// The people who have one secret value.
struct HeldOutRows {
  /// The rows of each cell.
  std::vector<double> rows;
  /// For each cell, the chance of each output.
  Matrix kernel;
};

struct MeanOfDraws;

class HeldOutTest {
 public:
  /// `sizes` are the rows of each secret value, and may be zero.
  HeldOutTest(const std::vector<std::uint64_t>& sizes, const Criterion& criterion,
              double confidence);

  /// Whether the rows show that the population meets the bound. Of a sequence of kernels that was
  /// fixed without these rows' cells, the chance that one passes in error before any fails is at
  /// most 1 - confidence.
  [[nodiscard]] bool passes(const std::vector<HeldOutRows>& secrets) const;

 private:
  [[nodiscard]] std::vector<MeanOfDraws> estimates(const std::vector<HeldOutRows>& secrets,
                                                   unsigned outputs) const;
  [[nodiscard]] double extreme_mean(const std::vector<double>& values, bool is_greatest) const;
  [[nodiscard]] bool shows_pairs(const std::vector<MeanOfDraws>& each, double factor,
                                 double allowance) const;
  [[nodiscard]] bool shows_lifts(const std::vector<MeanOfDraws>& each, double sign,
                                 double factor) const;
  [[nodiscard]] bool shows_distance(const std::vector<MeanOfDraws>& each) const;
  [[nodiscard]] bool shows(const std::vector<MeanOfDraws>& each) const;

  CriterionId id_;
  /// The bound and its two sides, each with the tolerance of a bound of zero.
  double limit_;
  double lower_;
  double upper_;
  /// Minus the logarithms of two risks: that of one inequality, and that of one limit on a
  /// variance.
  double of_inequality_ = 0;
  double of_variance_ = 0;
  /// Limits on each P(s), for the criteria that depend on it.
  std::vector<double> least_prior_;
  std::vector<double> most_prior_;
};

/// The test within each value of the given columns. A kernel must pass in all, so they need not
/// share the risk.
class GivenTest {
 public:
  /// There is a size for each pair of a given and a secret value, and `strata` numbers the given
  /// ones. Those of one stratum are together.
  GivenTest(const std::vector<std::uint64_t>& sizes, const std::vector<std::size_t>& strata,
            const Criterion& criterion, double confidence);

  [[nodiscard]] bool passes(const std::vector<HeldOutRows>& pairs) const;

 private:
  struct Stratum {
    std::ptrdiff_t first;
    std::ptrdiff_t end;
    HeldOutTest test;
  };
  std::vector<Stratum> strata_;
};

/// For tuples in byte order: a number for the first `width` cells of each.
std::vector<std::size_t> number_strata(const std::vector<Cells>& tuples, std::size_t width);

// These take coded counts and a valid spec that has a confidence.

/// Why the held-out rows do not certify a learned mechanism, or nothing when they do.
std::optional<std::string> held_out_excess(const Counts& counts, const MechanismSpec& spec);

/// Whether these rows show, with at most that risk of error, that the population exceeds "parity".
bool refutes_parity(const Counts& counts, const MechanismSpec& spec, double risk);

}  // namespace leakbound
