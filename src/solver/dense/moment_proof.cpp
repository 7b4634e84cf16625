// The proof, with p = P(X), t(x) = M(x, x) / p(x), and <A, B> the sum of the entries' products:
//
// 1. Let G be the symmetric part of D'R + D'CD - NN'. Each of its terms meets one constraint on M,
//    so <G, M> <= b, where b adds up the most that the first two terms can give.
// 2. Choose v so that G(x, y) + v(x) + v(y) >= 0 whenever x and y differ. M has no negative entry
//    and its rows add up to p, so with c(x) = G(x, x) + 2 v(x),
//        sum of p(x) c(x) t(x) <= b + 2 v.p = B.
// 3. Add k >= 0 times that to H(X|U) >= -sum of p(x) ln t(x), and let each t(x) take its worst
//    value up to 1:
//        H(X|U) >= sum of p(x) min over t of (k c(x) t - ln t), less k B.

#include "solver/dense/moment_proof.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace leakbound {
namespace {

// A sum of m products errs by at most m * 2^-53 of the sum of their sizes. No chain of sums here
// has 100,000 terms, so this share of those sizes covers them all, and the rounding of the source's
// own masses and lifts as well.
constexpr double kShareForRounding = 1e-10;

// At least <|D|'|R| + |D|'|C||D| + |N||N|', M>, with a lift plus 1 standing for each entry of |D|.
// The error in <G, M> and the error in b are each a tiny share of it.
double size_of_terms(const Eigen::VectorXd& mass, const LiftSet& set,
                     const MomentMultipliers& multipliers) {
  const Eigen::VectorXd reach = set.greatest() + 2;
  return reach.dot(multipliers.columns.cwiseAbs() * mass) +
         reach.dot(multipliers.moments.cwiseAbs() * reach) +
         mass.dot(multipliers.factor.rowwise().squaredNorm());
}

// Step 2. Each entry of v in turn becomes the least that the others allow, so that after one pass
// every pair is in order. The rare inputs go first, since raising theirs costs least.
Eigen::VectorXd row_multipliers(Eigen::MatrixXd form, const Eigen::VectorXd& mass,
                                Eigen::VectorXd guess) {
  form.diagonal().setConstant(std::numeric_limits<double>::infinity());
  std::vector<Eigen::Index> order(mass.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return mass[a] < mass[b]; });
  for (int pass = 0; pass < 2; ++pass) {
    for (const Eigen::Index x : order) {
      guess[x] = -(form.col(x) + guess).minCoeff();
    }
    std::reverse(order.begin(), order.end());
  }
  return guess;
}

// Step 3, for k near 1, where it is best for multipliers that are nearly optimal.
double best_over_weights(const Eigen::VectorXd& mass, const Eigen::VectorXd& costs, double limit) {
  double best = 0;
  for (int step = -50; step <= 50; ++step) {
    const double k = std::exp(step / 50.0);
    double nats = -k * limit;
    for (Eigen::Index x = 0; x < mass.size(); ++x) {
      const double cost = k * costs[x];
      const double least = cost > 1 ? 1 + std::log(cost) : cost;
      nats += mass[x] * (least - kShareForRounding * std::abs(least));
    }
    best = std::max(best, nats);
  }
  return best;
}

}  // namespace

// Deviations average to zero, and the product of two distances to ends of their ranges is never
// negative. Multiplying out each of the four products gives one limit.
MomentLimits::MomentLimits(const LiftSet& set) {
  const Eigen::VectorXd low = set.least();
  const Eigen::VectorXd high = set.greatest();
  least = -(low * low.transpose()).cwiseMin(high * high.transpose());
  greatest = -(low * high.transpose()).cwiseMax(high * low.transpose());
}

double proven_by(const Source& source, const LiftSet& set, const MomentMultipliers& multipliers) {
  const Eigen::MatrixXd deviations = deviations_of(source);
  const Eigen::VectorXd mass =
      Eigen::Map<const Eigen::VectorXd>(source.mass.data(), deviations.cols());
  Eigen::MatrixXd form =
      deviations.transpose() * (multipliers.columns + multipliers.moments * deviations);
  form.noalias() -= multipliers.factor * multipliers.factor.transpose();
  form = (form + form.transpose()).eval() / 2;
  if (mass.size() < 2 || !form.allFinite() || !multipliers.sums.allFinite()) {
    return 0;
  }

  const MomentLimits limits(set);
  const auto moments = multipliers.moments.array();
  double limit =
      (moments * limits.least).max(moments * limits.greatest).colwise().sum().eval().sum();
  for (Eigen::Index x = 0; x < mass.size(); ++x) {
    limit += mass[x] * set.support(multipliers.columns.col(x));
  }
  const Eigen::VectorXd sums = row_multipliers(form, mass, multipliers.sums);
  limit += 2 * sums.dot(mass) + kShareForRounding * (size_of_terms(mass, set, multipliers) +
                                                     2 * sums.cwiseAbs().dot(mass));
  const double nats = best_over_weights(mass, form.diagonal() + 2 * sums, limit);
  return std::isfinite(nats) ? nats : 0;
}

}  // namespace leakbound
