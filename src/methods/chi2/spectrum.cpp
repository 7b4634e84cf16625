#include "methods/chi2/spectrum.h"

#include <Eigen/SVD>
#include <algorithm>
#include <limits>
#include <numeric>

#include "certify/validate.h"
#include "model/dense.h"

namespace leakbound::chi2 {
namespace {

Matrix columns_of(const Eigen::MatrixXd& matrix) {
  Matrix columns;
  for (Eigen::Index column = 0; column < matrix.cols(); ++column) {
    const double* first = matrix.data() + column * matrix.rows();
    columns.emplace_back(first, first + matrix.rows());
  }
  return columns;
}

Svd decomposed(const Matrix& matrix, bool with_vectors) {
  Eigen::MatrixXd copy(matrix.size(), matrix[0].size());
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t column = 0; column < matrix[row].size(); ++column) {
      copy(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column)) = matrix[row][column];
    }
  }
  // Jacobi's method gets the small singular values right, and those are the ones that matter here.
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::HouseholderQRPreconditioner> svd(
      copy, with_vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV : 0);
  const double* values = svd.singularValues().data();
  return {{values, values + svd.singularValues().size()},
          with_vectors ? columns_of(svd.matrixU()) : Matrix{},
          with_vectors ? columns_of(svd.matrixV()) : Matrix{}};
}

}  // namespace

Svd svd_of(const Matrix& matrix) { return decomposed(matrix, true); }

std::vector<double> singular_values_of(const Matrix& matrix) {
  return decomposed(matrix, false).values;
}

SquareSource::SquareSource(const Source& source) {
  require_sizes(source.secrets(), source.inputs(), source.target_values);
  joint = dense::joint_of(source);
  target = target_channel_of(source);
  spectrum = spectrum_of(joint, target);
}

Matrix target_channel_of(const Source& source) {
  Matrix channel(source.target_values, std::vector<double>(source.inputs()));
  for (std::size_t y = 0; y < source.targets.size(); ++y) {
    for (const auto& [t, chance] : source.targets[y]) {
      channel[t][y] = chance;
    }
  }
  return channel;
}

}  // namespace leakbound::chi2

namespace leakbound {

namespace chi2 {
namespace {

using Vector = std::vector<double>;

// Below this, W would have no reliable digits left to choose a direction by.
constexpr double kLeastSingularValue = 1e-11;
constexpr double kTie = 1e-9;
constexpr std::size_t kMostTargetCells = 4'000'000;

Vector powers(Vector values, double exponent) {
  for (double& value : values) {
    value = value > 0 ? std::pow(value, exponent) : 0;
  }
  return values;
}

double inner(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector times(Vector values, double factor) {
  for (double& value : values) {
    value *= factor;
  }
  return values;
}

Matrix inverse_of(const Matrix& matrix) {
  const Svd svd = svd_of(matrix);
  if (svd.values.back() < kLeastSingularValue) {
    throw Unmet("an invertible matrix P(S|Y), but this one is singular, or too nearly so");
  }
  return dense::product(dense::transposed(svd.right),
                        dense::rescaled(powers(svd.values, -1), svd.left, {}));
}

// Rows that span all that is orthogonal to a positive unit vector: those of the reflection that
// takes it to the first axis, less the first.
Matrix complement_of(Vector unit) {
  ++unit[0];
  Matrix rows;
  for (std::size_t i = 1; i < unit.size(); ++i) {
    ++rows.emplace_back(times(unit, -unit[i] / unit[0]))[i];
  }
  return rows;
}

// Where the best singular value is repeated, the decomposition's own choice is an accident of
// rounding. Each axis, projected on the tied vectors, gives a candidate that is not.
Matrix candidates_in(const Matrix& tied) {
  if (tied.size() == 1) {
    return tied;
  }
  Matrix candidates;
  for (const Vector& projected : dense::product(dense::transposed(tied), tied)) {
    if (const double norm = std::sqrt(inner(projected, projected)); norm > 1e-3) {
      candidates.push_back(times(projected, 1 / norm));
    }
  }
  return candidates;
}

void choose_direction(const Matrix& tied, const Matrix& to_shift, const Vector& useful,
                      Chi2Spectrum& spectrum) {
  for (const Vector& candidate : candidates_in(tied)) {
    const double first =
        *std::ranges::find_if(candidate, [](double entry) { return std::abs(entry) > kTie; });
    Vector direction = times(candidate, std::copysign(1.0, first));
    Vector shift = dense::product(to_shift, direction);
    const double range = std::min(reach(useful, shift, 1), reach(useful, shift, -1));
    if (range > spectrum.largest_epsilon * (1 + kTie)) {
      spectrum.largest_epsilon = range;
      spectrum.direction = std::move(direction);
      spectrum.useful_shift = std::move(shift);
    }
  }
}

// An inverse near singularity misses the unit length by more than a design's margin.
void restore_length(const Matrix& leakage, const Vector& secret, Chi2Spectrum& spectrum) {
  const Vector moved =
      dense::product(dense::rescaled(powers(secret, -0.5), leakage, {}), spectrum.useful_shift);
  const double length = std::sqrt(inner(moved, moved));
  spectrum.useful_shift = times(std::move(spectrum.useful_shift), 1 / length);
  spectrum.largest_epsilon *= length;
}

}  // namespace

void require_sizes(std::size_t secrets, std::size_t useful, std::size_t targets) {
  if (secrets != useful) {
    throw Unmet(
        fmt::format("a square matrix P(S|Y), with as many useful values as secret ones, but there "
                    "are {} and {}",
                    useful, secrets));
  }
  if (secrets < 2) {
    throw Unmet("at least two secret values");
  }
  if (targets * useful > kMostTargetCells) {
    throw Unmet(fmt::format("at most {} target values here, but there are {}",
                            kMostTargetCells / useful, targets));
  }
}

double reach(const Vector& prior, const Vector& shift, double sign) {
  double step = std::numeric_limits<double>::infinity();
  for (std::size_t y = 0; y < prior.size(); ++y) {
    if (sign * shift[y] < 0) {
      step = std::min(step, prior[y] / -(sign * shift[y]));
    }
  }
  return step;
}

Chi2Spectrum spectrum_of(const Matrix& joint, const Matrix& target) {
  const Vector secret = dense::row_sums(joint);
  const Vector useful = dense::column_sums(joint);
  if (!target.empty()) {
    dense::validate_channel(target, useful.size(), "the target's channel");
  }
  require_sizes(secret.size(), useful.size(), target.size());
  if (std::ranges::min(secret) == 0 || std::ranges::min(useful) == 0) {
    throw Unmet(
        "every value to have a positive probability; leave out the rows and columns of zeros");
  }
  Chi2Spectrum spectrum;
  spectrum.root_prior = powers(secret, 0.5);
  const Matrix inverse =
      inverse_of(dense::rescaled(powers(secret, -0.5), joint, powers(useful, -0.5)));
  const Matrix to_shift = dense::rescaled(powers(useful, 0.5), inverse, {});
  spectrum.w = target.empty() ? inverse
                              : dense::rescaled(powers(dense::product(target, useful), -0.5),
                                                dense::product(target, to_shift), {});

  // The paper takes W's first or second singular vector, which need not be orthogonal to sqrt(P(S))
  // when the value 1 is repeated. Decomposing W on the orthogonal space alone covers every case.
  const Matrix basis = complement_of(spectrum.root_prior);
  Svd svd = svd_of(dense::product(spectrum.w, dense::transposed(basis)));
  spectrum.sigma = svd.values[0];
  svd.right.resize(static_cast<std::size_t>(std::ranges::count_if(
      svd.values, [&](double value) { return value >= spectrum.sigma * (1 - kTie); })));
  spectrum.singular_values = std::move(svd.values);
  spectrum.singular_values.push_back(1);
  std::ranges::sort(spectrum.singular_values, std::greater{});
  spectrum.singular_values.resize(std::min(spectrum.w.size(), secret.size()));

  const Matrix leakage = dense::rescaled({}, joint, powers(useful, -1));
  choose_direction(dense::product(svd.right, basis), to_shift, useful, spectrum);
  restore_length(leakage, secret, spectrum);
  spectrum.target_shift =
      target.empty() ? spectrum.useful_shift : dense::product(target, spectrum.useful_shift);
  const double widest = std::sqrt(std::ranges::max(secret));
  spectrum.leakage_series_epsilon = std::ranges::min(secret) / widest;
  spectrum.utility_series_epsilon =
      singular_values_of(leakage).back() * std::ranges::min(useful) / widest;
  return spectrum;
}

}  // namespace chi2

Chi2Spectrum chi2_spectrum(const Matrix& joint, const Matrix& target) {
  return chi2::spectrum_of(dense::normalised_joint(joint), target);
}

double approximate_information_nats(const Chi2Spectrum& spectrum, double epsilon) {
  validate_criterion({.name = "chi2", .epsilon = epsilon});
  return std::pow(epsilon * spectrum.sigma, 2) / 2;
}

}  // namespace leakbound
