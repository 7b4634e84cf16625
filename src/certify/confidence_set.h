#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/real.h"
#include "certify/confidence_limits.h"
#include "certify/sample.h"

// The search for a population's mechanism aims at these same sets. The check works them out again
// from the counts, so a search cannot weaken them, but nothing else would catch a fault in them.

namespace leakbound::certify {

/// Upper bounds on an increasing function, which is slow in MPFR. The argument is rounded up to a
/// grid and the answers are remembered, since a large mechanism repeats a few lifts many times.
class CoarseFunction {
 public:
  /// What rounding to the grid can add to an argument, relatively, with room to spare.
  static constexpr double kSlack = 1e-12;

  /// `apply_up` replaces x by f(x), rounded up.
  explicit CoarseFunction(std::function<void(Real&)> apply_up) : apply_up_(std::move(apply_up)) {}

  void apply_up(Real& x) {
    mpfr_set(on_grid_.get(), x.get(), MPFR_RNDU);
    const double argument = mpfr_get_d(on_grid_.get(), MPFR_RNDU);
    if (known_.size() >= kMostRemembered) {
      known_.clear();
    }
    const auto [entry, is_new] = known_.try_emplace(argument);
    if (is_new) {
      mpfr_set_d(value_.get(), argument, MPFR_RNDU);
      apply_up_(value_);
      entry->second = mpfr_get_d(value_.get(), MPFR_RNDU);
    }
    mpfr_set_d(x.get(), entry->second, MPFR_RNDU);
  }

 private:
  static constexpr std::size_t kMostRemembered = 1U << 18U;
  std::function<void(Real&)> apply_up_;
  std::unordered_map<double, double> known_;
  Real on_grid_{46};
  Real value_{53};
};

/// A division of the inputs into groups. A group's chance is known better than the sum of its
/// members' limits would tell.
struct Grouping {
  std::vector<std::uint32_t> group_of;
  std::vector<std::vector<Limits>> chances;  ///< P(g|s), by s and then g
};

/// The populations whose chances lie within all these limits. Only people whose secret value is in
/// the sample, and whose input the mechanism takes, are counted.
struct ConfidenceSet {
  std::vector<Limits> prior;                ///< P(s)
  std::vector<std::vector<Limits>> inputs;  ///< P(x|s), by s and then x
  /// By the cells of each useful column. With only one, there is one group of all the inputs.
  std::vector<Grouping> groupings;
};

/// One set for each sample. With probability `confidence` or more, each holds its true population.
/// They depend on no kernel, so a kernel may be chosen with the same rows in view.
std::vector<ConfidenceSet> confidence_sets(const std::vector<Sample>& samples, double confidence);

/// Limits on the shares that parts within these limits have of their sum.
std::vector<Limits> as_shares(const std::vector<Limits>& parts);

}  // namespace leakbound::certify
