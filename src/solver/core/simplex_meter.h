#pragma once

#include <ClpEventHandler.hpp>
#include <ClpFactorization.hpp>
#include <ClpSimplex.hpp>
#include <algorithm>
#include <string_view>

#include "solver/core/control.h"

namespace leakbound {

/// Charges Clp's work to a budget, reports progress, and stops the solve when the budget is spent.
class SimplexMeter : public ClpEventHandler {
 public:
  /// `pivot_work` leaves out the factors of the basis, which are measured as they fill in.
  SimplexMeter(Budget& budget, double pivot_work, std::string_view stage)
      : budget_(&budget), pivot_work_(pivot_work), stage_(stage) {}

  int event(Event event) override {
    constexpr int kGoOn = -1;
    constexpr int kStop = 0;
    constexpr double kWorkPerReport = 1e8;
    if (event == endOfIteration) {
      const int fill_in = model_->factorization()->numberElements() - 2 * model_->numberRows();
      budget_->spend(pivot_work_ + 3.0 * std::max(fill_in, 0));
    } else if (event == endOfFactorization) {
      budget_->spend(1e4 + 100.0 * model_->numberRows() + 20.0 * model_->numberColumns());
    } else {
      return kGoOn;
    }
    if (budget_->spent() >= next_report_) {
      next_report_ = budget_->spent() + kWorkPerReport;
      budget_->report(stage_);
    }
    return budget_->exhausted() ? kStop : kGoOn;
  }

  [[nodiscard]] ClpEventHandler* clone() const override { return new SimplexMeter(*this); }

 private:
  Budget* budget_;
  double pivot_work_;
  std::string_view stage_;
  double next_report_ = 0;
};

}  // namespace leakbound
