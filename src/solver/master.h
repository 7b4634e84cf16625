#pragma once

#include <cstdint>
#include <memory>
#include <unordered_set>
#include <vector>

#include "solver/pricer.h"

class ClpSimplex;

namespace leakbound {

/// The linear program that mixes known posteriors q_u into the prior at least uncertainty:
///
///     minimise    sum_u w_u H(T | q_u)
///     subject to  sum_u w_u q_u(x) = P(x)          for each input x
///                 sum_u w_u D(q_u) <= level        for Shape::kAverage only
class Master {
 public:
  /// `start` must be a feasible mixture, so that there is an answer at every moment.
  Master(const Source& source, const Region& region, const Mixture& start);
  ~Master();
  Master(const Master&) = delete;
  Master& operator=(const Master&) = delete;

  /// Returns false for a posterior that is already present.
  bool add(const Sparse& posterior);
  /// Returns whether the optimum over the known posteriors was reached. If not, the mixture is
  /// still feasible and the prices are the last good ones.
  bool solve(Budget& budget);
  /// Drives the residual from the simplex method's tolerance down to rounding error.
  void refine();

  [[nodiscard]] const Mixture& mixture() const { return mixture_; }
  [[nodiscard]] const Prices& prices() const { return prices_; }
  /// The posteriors in the basis, whose reduced cost is zero.
  [[nodiscard]] Mixture basis() const;

 private:
  struct Column {
    Sparse posterior;
    double capacity;  // The greatest weight that it can have; its variable is a share of this.
    double leakage;   // Its entry in the last row.
    std::uint64_t key;
  };

  void flush();
  void drop_unpromising();
  void read_prices();
  [[nodiscard]] std::vector<double> residual(const std::vector<double>& shares) const;
  [[nodiscard]] double violation(const std::vector<double>& shares) const;
  [[nodiscard]] std::vector<double> shares() const;
  void keep(const std::vector<double>& shares);
  void set_right_hand_side(const std::vector<double>& values);

  const Source& source_;
  Region region_;
  bool has_leakage_row_;
  int rows_;
  std::unique_ptr<ClpSimplex> lp_;
  std::vector<Column> columns_;
  std::unordered_set<std::uint64_t> keys_;
  bool solved_before_ = false;
  Mixture mixture_;
  Prices prices_;
};

}  // namespace leakbound
