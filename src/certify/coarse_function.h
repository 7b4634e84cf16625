#pragma once

#include <cstddef>
#include <functional>
#include <unordered_map>
#include <utility>

#include "base/real.h"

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

}  // namespace leakbound::certify
