#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "audit/estimate/blocks.h"

namespace leakbound {
namespace {

// Expectation maximisation: share each output's rows among its inputs by Bayes' rule, and repeat.
// Alone it crawls when outputs say little, so every two steps are extrapolated as in SQUAREM
// (Varadhan and Roland, 2008), and the leap is kept only if the likelihood has not fallen.

constexpr int kMostRounds = 2000;
/// Of the block's rows. The estimate's own error is far larger.
constexpr double kSettledShare = 1e-11;

std::vector<double> step(const Block& block, std::vector<double> rows) {
  std::vector<double> surprise = expected_outputs(block, rows);
  for (std::size_t u = 0; u < surprise.size(); ++u) {
    surprise[u] = surprise[u] > 0 ? static_cast<double>(block.released[u]) / surprise[u] : 0;
  }
  for (std::size_t x = 0; x < rows.size(); ++x) {
    rows[x] *= dot(block.channel[x], surprise);
  }
  return rows;
}

double log_likelihood(const Block& block, const std::vector<double>& rows) {
  const std::vector<double> expected = expected_outputs(block, rows);
  double sum = 0;
  for (std::size_t u = 0; u < expected.size(); ++u) {
    if (block.released[u] > 0) {
      sum += static_cast<double>(block.released[u]) * std::log(expected[u]);
    }
  }
  return sum;
}

// Scores a(u) give an unbiased count of a set of inputs when E[a(U)|x] is 1 inside the set and 0
// outside. Such scores exist exactly when the count is identified. Of them, those with the least
// sum of a(u)^2 times the rows expected of u have the least variance.

/// The scaled channel's singular values are at most 1. One that is below the root of this counts as
/// zero: it would take 10^10 rows to tell.
constexpr double kLeastEigenvalue = 1e-10;
/// Makes a singular system solvable. Each refinement takes all but a hundredth of its effect away.
constexpr double kRidge = kLeastEigenvalue / 100;
constexpr int kSolves = 3;
constexpr double kMostBias = 1e-6;

LinearEstimate assess(const Block& block, const Eigen::VectorXd& scores, const InputSet& set,
                      const std::vector<double>& likely_rows) {
  std::vector<bool> inside(block.channel.size());
  for (const std::uint32_t x : set) {
    inside[x] = true;
  }
  LinearEstimate estimate{.exists = true};
  for (std::size_t x = 0; x < block.channel.size(); ++x) {
    const double wanted = inside[x] ? 1 : 0;
    double mean = 0;
    double lowest = wanted;
    double highest = wanted;
    for (const auto& [u, chance] : block.channel[x]) {
      mean += chance * scores[u];
      estimate.variance += likely_rows[x] * chance * std::pow(scores[u] - wanted, 2);
      // A draw that would not happen once in a hundred such tables does not widen the interval.
      if (chance * static_cast<double>(block.rows) >= 0.01) {
        lowest = std::min(lowest, scores[u]);
        highest = std::max(highest, scores[u]);
      }
    }
    if (std::isnan(mean) || std::abs(mean - wanted) > kMostBias) {
      return {};
    }
    estimate.largest_step = std::max(estimate.largest_step, highest - lowest);
  }
  for (Eigen::Index u = 0; u < scores.size(); ++u) {
    estimate.rows += scores[u] * static_cast<double>(block.released[u]);
  }
  return estimate;
}

Eigen::VectorXd square_roots(const std::vector<double>& values) {
  return Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values)).cwiseSqrt();
}

using SparseMatrix = Eigen::SparseMatrix<double>;

/// The normal equations of a matrix with a row for each input. Kernels are mostly zeros, and so are
/// these factors.
class NormalEquations {
 public:
  explicit NormalEquations(const SparseMatrix& matrix) : matrix_(matrix) {
    const SparseMatrix square = matrix * matrix.transpose();
    // By Sylvester's law of inertia, the pivots have the signs of the shifted eigenvalues.
    factors_.setShift(-kLeastEigenvalue);
    rank_ = (factors_.compute(square).vectorD().array() > 0).count();
    factors_.setShift(kRidge);
    factors_.factorize(square);
  }

  [[nodiscard]] std::size_t rank() const { return rank_; }

  [[nodiscard]] Eigen::VectorXd solve(const Eigen::VectorXd& right) const {
    Eigen::VectorXd solution = factors_.solve(right);
    for (int i = 1; i < kSolves; ++i) {
      solution += factors_.solve(right - matrix_ * (matrix_.transpose() * solution));
    }
    return solution;
  }

 private:
  const SparseMatrix& matrix_;
  Eigen::SimplicialLDLT<SparseMatrix> factors_;
  std::size_t rank_ = 0;
};

}  // namespace

std::vector<double> expected_outputs(const Block& block, const std::vector<double>& rows) {
  std::vector<double> expected(block.released.size());
  for (std::size_t x = 0; x < rows.size(); ++x) {
    for (const auto& [u, chance] : block.channel[x]) {
      expected[u] += rows[x] * chance;
    }
  }
  return expected;
}

std::vector<double> likeliest_rows(const Block& block) {
  std::vector<double> rows = step(block, std::vector(block.channel.size(), 1.0));
  for (int round = 0; round < kMostRounds; ++round) {
    const std::vector<double> once = step(block, rows);
    std::vector<double> twice = step(block, once);
    double speed = 0;
    double bend = 0;
    for (std::size_t x = 0; x < rows.size(); ++x) {
      speed += std::pow(once[x] - rows[x], 2);
      bend += std::pow(twice[x] - 2 * once[x] + rows[x], 2);
    }
    if (std::sqrt(speed) <= kSettledShare * static_cast<double>(block.rows)) {
      return twice;
    }
    const double stride = bend > 0 ? std::clamp(std::sqrt(speed / bend), 1.0, 1e6) : 1;
    for (std::size_t x = 0; x < rows.size(); ++x) {
      const double leap = rows[x] + 2 * stride * (once[x] - rows[x]) +
                          stride * stride * (twice[x] - 2 * once[x] + rows[x]);
      // An input that reached zero could never leave it.
      rows[x] = std::max(leap, twice[x] / 10);
    }
    rows = step(block, std::move(rows));
    if (log_likelihood(block, rows) < log_likelihood(block, twice)) {
      rows = std::move(twice);
    }
  }
  return rows;
}

LinearFit fit_linearly(const Block& block, const std::vector<double>& likely_rows,
                       const std::vector<InputSet>& sets) {
  std::vector<double> smoothed = likely_rows;
  for (double& rows : smoothed) {
    ++rows;
  }
  const Eigen::VectorXd input_scale = square_roots(smoothed);
  const Eigen::VectorXd output_scale = square_roots(expected_outputs(block, smoothed));
  std::vector<Eigen::Triplet<double>> entries;
  for (int x = 0; x < input_scale.size(); ++x) {
    for (const auto& [u, chance] : block.channel[x]) {
      entries.emplace_back(x, u, input_scale[x] * chance / output_scale[u]);
    }
  }
  SparseMatrix scaled(input_scale.size(), output_scale.size());
  scaled.setFromTriplets(entries.begin(), entries.end());
  const NormalEquations equations(scaled);

  // Fitted as a correction, so that what the outputs cannot show stays as it was.
  const std::vector<double> expected = expected_outputs(block, likely_rows);
  Eigen::VectorXd surplus(output_scale.size());
  for (Eigen::Index u = 0; u < surplus.size(); ++u) {
    surplus[u] = (static_cast<double>(block.released[u]) - expected[u]) / output_scale[u];
  }
  const Eigen::VectorXd correction = equations.solve(scaled * surplus);
  LinearFit fit{equations.rank(), likely_rows, {}};
  for (Eigen::Index x = 0; x < correction.size(); ++x) {
    fit.rows[x] += input_scale[x] * correction[x];
  }

  for (const InputSet& set : sets) {
    Eigen::VectorXd wanted = Eigen::VectorXd::Zero(input_scale.size());
    for (const std::uint32_t x : set) {
      wanted[x] = input_scale[x];
    }
    const Eigen::VectorXd scores = scaled.transpose() * equations.solve(wanted);
    fit.estimates.push_back(assess(block, scores.cwiseQuotient(output_scale), set, likely_rows));
  }
  return fit;
}

}  // namespace leakbound
