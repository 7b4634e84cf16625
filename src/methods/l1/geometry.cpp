#include "methods/l1/geometry.h"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>
#include <numeric>

#include "model/dense.h"

namespace leakbound::l1 {
namespace {

void check_positive(const char* line, const std::vector<double>& sums) {
  if (const auto zero = std::ranges::find(sums, 0.0); zero != sums.end()) {
    throw InputError(fmt::format("{} {} of the joint distribution is all zeros; leave it out", line,
                                 zero - sums.begin() + 1));
  }
}

}  // namespace

Source checked_source(const Matrix& joint) {
  const Matrix normalised = dense::normalised_joint(joint);
  check_positive("row", dense::row_sums(normalised));
  check_positive("column", dense::column_sums(normalised));
  return dense::source_of(normalised);
}

void check_bound(const char* name, double value) {
  if (!std::isfinite(value) || value < 0) {
    throw InputError(fmt::format("{} is {}, but must be finite, and 0 or more", name, value));
  }
}

std::size_t checked_cap(std::size_t max_outputs) {
  if (max_outputs == 0) {
    throw InputError("the number of outputs is 0, but must be 1 or more");
  }
  return max_outputs;
}

}  // namespace leakbound::l1

namespace leakbound {

namespace l1 {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Data that differ from a singular or degenerate source by this share count as one.
constexpr double kPrecision = 1e-12;

// About a second's worth.
double most_subsets(std::size_t secrets) {
  return std::min(std::floor(1e9 / (std::pow(static_cast<double>(secrets), 3) + 3000)), 250'000.0);
}

bool next_subset(std::vector<std::size_t>& subset, std::size_t of) {
  for (std::size_t i = subset.size(); i-- > 0;) {
    if (subset[i] + subset.size() - i < of) {
      std::iota(subset.begin() + static_cast<std::ptrdiff_t>(i), subset.end(), subset[i] + 1);
      return true;
    }
  }
  return false;
}

double largest_singular_value(const MatrixXd& matrix) {
  const MatrixXd square = matrix.transpose().lazyProduct(matrix);
  return std::sqrt(Eigen::SelfAdjointEigenSolver<MatrixXd>(square, Eigen::EigenvaluesOnly)
                       .eigenvalues()
                       .maxCoeff());
}

class BasisFinder {
 public:
  explicit BasisFinder(const Source& source)
      : source_(source),
        size_(static_cast<Index>(source.secrets())),
        prior_(Eigen::Map<const VectorXd>(source.secret_prior.data(), size_)),
        lifts_(size_, size_),
        factors_(size_, size_) {
    factors_.setThreshold(kPrecision);
  }

  // Working in lifts gives a rare secret value the same say in the rank as a common one.
  void examine(const std::vector<std::size_t>& subset) {
    lifts_.setZero();
    for (Index i = 0; i < size_; ++i) {
      for (const auto& [s, lift] : source_.lifts[subset[i]]) {
        lifts_(s, i) = lift;
      }
    }
    const VectorXd scale = lifts_.colwise().maxCoeff().cwiseInverse();
    lifts_.array().rowwise() *= scale.array().transpose();
    if (!factors_.compute(lifts_).isInvertible()) {
      return;
    }
    has_full_rank = true;
    MatrixXd inverse = factors_.inverse();
    VectorXd posterior = inverse.rowwise().sum();
    const VectorXd doubt = kPrecision * inverse.cwiseAbs().lazyProduct(
                                            lifts_.lazyProduct(posterior.cwiseAbs()).eval());
    if ((posterior.array() <= doubt.array()).any()) {
      geometry.degenerate = geometry.degenerate || (posterior.array() >= -doubt.array()).all();
      return;
    }
    posterior.array() *= scale.array();
    inverse.array().colwise() *= scale.array();
    inverse.array().rowwise() /= prior_.array().transpose();
    geometry.bases.push_back(
        {subset, {posterior.data(), posterior.data() + size_}, largest_singular_value(inverse)});
  }

  L1Geometry geometry;
  bool has_full_rank = false;

 private:
  const Source& source_;
  Index size_;
  VectorXd prior_;
  MatrixXd lifts_;
  Eigen::FullPivLU<MatrixXd> factors_;
};

double least_share(const L1Geometry& geometry) {
  double least = 1;
  for (const L1Basis& basis : geometry.bases) {
    least = std::min(least, *std::ranges::min_element(basis.posterior));
  }
  return least;
}

}  // namespace

double combinations(double n, double k) {
  k = std::min(k, n - k);
  double ways = 1;
  for (int i = 1; i <= k && std::isfinite(ways); ++i) {
    ways = ways * (n - k + i) / i;
  }
  return std::round(ways);
}

L1Geometry geometry_of(const Source& source, std::size_t most_bases) {
  const std::size_t secrets = source.secrets();
  const std::size_t values = source.inputs();
  if (values <= secrets) {
    throw Unmet(fmt::format("more useful values than secret values, and there are {} and {}",
                            values, secrets));
  }
  if (combinations(static_cast<double>(values), static_cast<double>(secrets)) >
      most_subsets(secrets)) {
    throw Unmet(
        fmt::format("at most {} candidate bases, and there are more ways to choose {} of {} "
                    "useful values",
                    most_subsets(secrets), secrets, values));
  }
  BasisFinder finder(source);
  std::vector<std::size_t> subset(secrets);
  std::iota(subset.begin(), subset.end(), 0);
  do {
    finder.examine(subset);
    if (finder.geometry.bases.size() > most_bases) {
      throw Unmet(fmt::format("at most {} bases", most_bases));
    }
  } while (next_subset(subset, values));

  L1Geometry geometry = std::move(finder.geometry);
  if (!finder.has_full_rank) {
    throw Unmet("P(S|Y) to have full rank, and its rows are dependent");
  }
  if (geometry.bases.empty()) {
    throw Unmet(
        "a basis with a positive posterior, and this source is so degenerate that it has none");
  }
  geometry.epsilon2 =
      least_share(geometry) /
      std::ranges::max_element(geometry.bases, {}, &L1Basis::sensitivity)->sensitivity;
  return geometry;
}

}  // namespace l1

L1Geometry l1_geometry(const Matrix& joint) { return l1::geometry_of(l1::checked_source(joint)); }

L1Margins l1_margins(const L1Geometry& geometry, double epsilon) {
  l1::check_bound("epsilon", epsilon);
  if (geometry.bases.empty()) {
    throw InputError("the geometry has no bases; take it from l1_geometry");
  }
  const auto secrets = static_cast<double>(geometry.bases[0].useful.size());
  const double root = std::sqrt(secrets);
  const double second_nats = 1 / (2 * std::pow(2 * root - 1, 2)) + 1 / (4 * secrets);
  // The error is the relative entropy of each posterior from its base point, which is at most chi².
  const double sharp_nats =
      std::pow(epsilon / geometry.epsilon2, 2) * l1::least_share(geometry) / 2;
  return {.first = {geometry.epsilon2 / 2, 0.75 / kNatsPerBit},
          .second = {geometry.epsilon2 / (2 * root), second_nats / kNatsPerBit},
          .sharp = {geometry.epsilon2, sharp_nats / kNatsPerBit}};
}

}  // namespace leakbound
