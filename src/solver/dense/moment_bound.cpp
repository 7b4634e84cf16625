#include "solver/dense/moment_bound.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>

#include "base/mixing.h"
#include "solver/dense/moment_proof.h"
#include "solver/dense/products.h"

namespace leakbound {
namespace {

using Eigen::MatrixXf;
using Eigen::VectorXf;

// The work of an eigendecomposition, per cube of its size.
constexpr double kEigenWork = 1.2;

// Follows the negative eigenvalues of a symmetric matrix that changes slowly. They are about as
// many as the secret values, so this is far quicker than finding all of them each time.
class NegativePart {
 public:
  explicit NegativePart(Eigen::Index size) : basis_(size, std::min(size, 2 * kSpare)) {
    SearchRandom random(1);
    for (float& entry : basis_.reshaped()) {
      entry = static_cast<float>(random.uniform() - 0.5);
    }
  }

  // Returns N such that -N N' is nearly the negative part of `matrix`. It looks for eigenvectors
  // among the combinations of the last ones and their images.
  MatrixXf factor_of(const MatrixXf& matrix, Budget& budget) {
    const Eigen::Index size = matrix.rows();
    const Eigen::Index width = std::min(2 * basis_.cols(), size);
    MatrixXf space(size, 2 * basis_.cols());
    space << basis_, product_of(matrix, basis_, budget);
    space = space.leftCols(width).householderQr().householderQ() * MatrixXf::Identity(size, width);
    const Eigen::SelfAdjointEigenSolver<MatrixXf> eigen(
        product_of(space.transpose(), product_of(matrix, space, budget), budget));
    budget.spend(static_cast<double>(width * width) *
                 (kEigenWork * static_cast<double>(width) + 0.3 * static_cast<double>(size)));
    const Eigen::Index negative = (eigen.eigenvalues().array() < 0).count();
    basis_ = product_of(space, eigen.eigenvectors().leftCols(std::min(negative + kSpare, width)),
                        budget);
    return basis_.leftCols(negative) *
           (-eigen.eigenvalues().head(negative)).cwiseSqrt().asDiagonal();
  }

 private:
  static constexpr Eigen::Index kSpare = 8;
  MatrixXf basis_;
};

// A copy of a linear image of the unknown matrix, which is kept within one constraint.
struct ConstrainedCopy {
  explicit ConstrainedCopy(MatrixXf start)
      : value(std::move(start)), multiplier(MatrixXf::Zero(value.rows(), value.cols())) {}

  // Where this copy draws the image to.
  [[nodiscard]] auto pull() const { return value - multiplier; }

  // `project` moves a matrix into the constraint.
  template <typename Project>
  void follow(const MatrixXf& image, const Project& project) {
    constexpr float kOverRelaxation = 1.6F;
    multiplier += kOverRelaxation * image + (1 - kOverRelaxation) * value;
    value = multiplier;
    project(value);
    multiplier -= value;
  }

  MatrixXf value;
  MatrixXf multiplier;
};

// The alternating direction method of multipliers, in single precision and with a penalty of 1. The
// unknown is Z, which is M with its rows and columns divided by r, the square roots of the masses.
// E is D with its columns multiplied by r and its rows scaled to one length. A step fits Z to four
// copies, of Z, Z, E Z and E Z E', and then moves each copy into its constraint.
class MomentProgram {
 public:
  MomentProgram(const Source& source, const Region& region);

  void step(Budget& budget);
  [[nodiscard]] double proven(Budget& budget) const;

 private:
  MatrixXf fitted(Budget& budget);

  const Source& source_;
  Eigen::VectorXd exact_roots_;
  Eigen::ArrayXd scale_;  // Of the rows of E.
  LiftSet set_;
  VectorXf roots_;
  MatrixXf rows_;  // E
  Eigen::ArrayXXf least_moments_;
  Eigen::ArrayXXf greatest_moments_;
  // The eigenvectors V of E'E that E does not send to zero, and the factors that fitted() uses.
  MatrixXf axes_;
  VectorXf axis_factors_;
  MatrixXf pair_factors_;

  ConstrainedCopy entries_;
  ConstrainedCopy spectrum_;
  ConstrainedCopy columns_;
  ConstrainedCopy moments_;
  NegativePart negative_part_;
  MatrixXf factor_;
  VectorXf sum_multipliers_;
};

Eigen::ArrayXd moment_scale(const Source& source, const Eigen::VectorXd& roots) {
  return 1 / (deviations_of(source) * roots.asDiagonal()).rowwise().norm().array().max(1e-3);
}

MomentProgram::MomentProgram(const Source& source, const Region& region)
    : source_(source),
      exact_roots_(Eigen::Map<const Eigen::VectorXd>(source.mass.data(), std::ssize(source.mass))
                       .cwiseSqrt()),
      scale_(moment_scale(source, exact_roots_)),
      set_(source, region, scale_),
      roots_(exact_roots_.cast<float>()),
      rows_((scale_.matrix().asDiagonal() * deviations_of(source) * exact_roots_.asDiagonal())
                .cast<float>()),
      entries_(roots_ * roots_.transpose()),
      spectrum_(entries_.value),
      columns_(MatrixXf::Zero(rows_.rows(), rows_.cols())),
      moments_(MatrixXf::Zero(rows_.rows(), rows_.rows())),
      negative_part_(roots_.size()) {
  const MomentLimits limits(set_);
  const Eigen::ArrayXXd scales = scale_.matrix() * scale_.matrix().transpose();
  least_moments_ = (limits.least * scales).cast<float>();
  greatest_moments_ = (limits.greatest * scales).cast<float>();

  const Eigen::SelfAdjointEigenSolver<MatrixXf> eigen(MatrixXf(rows_ * rows_.transpose()));
  const float least = 1e-5F * std::max(eigen.eigenvalues().maxCoeff(), 1.0F);
  const Eigen::Index rank = (eigen.eigenvalues().array() > least).count();
  const VectorXf values = eigen.eigenvalues().tail(rank);
  axes_ = rows_.transpose() * eigen.eigenvectors().rightCols(rank) *
          values.cwiseSqrt().cwiseInverse().asDiagonal();
  const auto factor = [](float a, float b) { return 1 / (2 + (a + b) / 2 + a * b) - 0.5F; };
  axis_factors_.resize(rank);
  pair_factors_.resize(rank, rank);
  for (Eigen::Index i = 0; i < rank; ++i) {
    axis_factors_[i] = factor(values[i], 0);
    for (Eigen::Index j = 0; j < rank; ++j) {
      pair_factors_(i, j) =
          (factor(values[i], values[j]) - factor(values[i], 0) - factor(0, values[j])) / 2;
    }
  }
}

// The least-squares fit with Z r = r. With F = E'E it solves 2 Z + (F Z + Z F) / 2 + F Z F = X,
// which along the eigenvectors of F is a division of each entry. F has few eigenvalues that are not
// zero, so Z is X / 2 plus a correction of low rank.
MatrixXf MomentProgram::fitted(Budget& budget) {
  MatrixXf pulls = product_of(rows_.transpose(),
                              columns_.pull() + product_of(moments_.pull(), rows_, budget), budget);
  pulls += entries_.pull() + spectrum_.pull();
  pulls = (pulls + pulls.transpose()).eval() / 2;
  // E r = 0, so the multipliers of Z r = r have a closed form.
  const VectorXf missing = 2 * roots_ - pulls * roots_;
  sum_multipliers_ = missing - roots_.dot(missing) / 2 * roots_;
  const MatrixXf along = product_of(axes_.transpose(), pulls, budget);
  const MatrixXf pairs = pair_factors_.cwiseProduct(product_of(along, axes_, budget));
  MatrixXf half = product_of(
      axes_, axis_factors_.asDiagonal() * along + product_of(pairs, axes_.transpose(), budget),
      budget);
  half += pulls / 4;
  // The multipliers are part of X too. Their share of the correction lies along r.
  const VectorXf corrected =
      sum_multipliers_ / 2 +
      axes_ * axis_factors_.cwiseProduct(axes_.transpose() * sum_multipliers_);
  half.noalias() += corrected * roots_.transpose();
  return half + half.transpose();
}

void MomentProgram::step(Budget& budget) {
  const MatrixXf fit = fitted(budget);
  entries_.follow(fit, [&](MatrixXf& matrix) {
    // The diagonal also bears the objective, which is -P(x) ln Z(x, x).
    const Eigen::ArrayXf diagonal = matrix.diagonal();
    matrix = matrix.cwiseMax(0.0F);
    matrix.diagonal() =
        ((diagonal + (diagonal.square() + 4 * roots_.array().square()).sqrt()) / 2).min(1.0F);
  });
  spectrum_.follow(fit, [&](MatrixXf& matrix) {
    factor_ = negative_part_.factor_of(matrix, budget);
    matrix += product_of(factor_, factor_.transpose(), budget);
  });
  const MatrixXf image = product_of(rows_, fit, budget);
  columns_.follow(image, [&](MatrixXf& matrix) {
    for (Eigen::Index x = 0; x < matrix.cols(); ++x) {
      set_.project(matrix.col(x), roots_[x]);
    }
  });
  moments_.follow(product_of(image, rows_.transpose(), budget), [&](MatrixXf& matrix) {
    matrix = matrix.array().max(least_moments_).min(greatest_moments_);
  });
  budget.spend(1e4 + static_cast<double>(10 * (fit.size() + image.size() + moments_.value.size())));
}

double MomentProgram::proven(Budget& budget) const {
  const Eigen::VectorXd per_input = exact_roots_.cwiseInverse();
  const auto per_secret = scale_.matrix().asDiagonal();
  budget.spend(static_cast<double>(entries_.value.size()) *
               (10 + 2 * kWorkPerProduct * static_cast<double>(rows_.rows() + factor_.cols())));
  return proven_by(
      source_, set_,
      {.columns = per_secret * columns_.multiplier.cast<double>() * per_input.asDiagonal(),
       .moments = per_secret * moments_.multiplier.cast<double>() * per_secret,
       .factor = per_input.asDiagonal() * factor_.cast<double>(),
       .sums = -per_input.cwiseProduct(sum_multipliers_.cast<double>())});
}

}  // namespace

double moment_step_work(const Source& source) {
  const auto inputs = static_cast<double>(source.inputs());
  const auto secrets = static_cast<double>(source.secrets());
  const double width = std::min(2 * secrets + 16, inputs);
  return inputs * inputs * (10 + kWorkPerProduct * (4 * secrets + 2 * width)) +
         width * width * (kEigenWork * width + 0.5 * inputs) +
         secrets * secrets * (10 + kWorkPerProduct * 2 * inputs);
}

double moment_bound(const Source& source, const Region& stated, Budget& budget) {
  constexpr int kStepsPerProof = 25;
  constexpr int kMostIdleProofs = 3;
  constexpr double kLeastRise = 2e-4;
  if (budget.exhausted()) {
    return 0;
  }
  MomentProgram program(source, stated);
  budget.spend(kEigenWork * std::pow(static_cast<double>(source.secrets()), 3));
  double best = 0;
  for (int idle = 0; idle < kMostIdleProofs && !budget.exhausted();) {
    int steps = 0;
    do {
      program.step(budget);
      budget.report("proving the bound");
    } while (++steps < kStepsPerProof && !budget.exhausted());
    const double nats = program.proven(budget);
    idle = nats > best + kLeastRise ? 0 : idle + 1;
    best = std::max(best, nats);
  }
  return best;
}

}  // namespace leakbound
