#include "methods/chi2/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "certify/validate.h"
#include "leakbound/chi2_disclosure.h"
#include "leakbound/error.h"
#include "methods/chi2/spectrum.h"
#include "model/dense.h"

namespace leakbound {
namespace chi2 {
namespace {

// More than the rounding error of a component.
constexpr double kComponentError = 1e-13;

std::size_t positive_count(const std::vector<double>& masses) { return to_sparse(masses).size(); }

}  // namespace

std::vector<double> components_of(const Source& source) {
  // Q Qᵀ has the secret's size however many useful values there are. Taking away the trivial
  // component leaves the covariance of the lifts, scaled by the roots of the prior.
  Matrix gram(source.secrets(), std::vector<double>(source.secrets()));
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    for (const auto& [s, lift] : source.lifts[y]) {
      for (const auto& [r, other] : source.lifts[y]) {
        gram[s][r] += source.mass[y] * lift * other;
      }
    }
  }
  for (std::size_t s = 0; s < gram.size(); ++s) {
    for (std::size_t r = 0; r < gram.size(); ++r) {
      gram[s][r] =
          (gram[s][r] - 1) * std::sqrt(source.secret_prior[s]) * std::sqrt(source.secret_prior[r]);
    }
  }
  std::vector<double> components = singular_values_of(gram);
  components.resize(std::min(source.secrets(), positive_count(source.mass)) - 1);
  for (double& component : components) {
    component = component < kComponentError ? 0 : std::min(component, 1.0);
  }
  return components;
}

// U tells a share d of each principal function of Y. That adds d to the χ²-information about Y, and
// d times the component to that about S, so the cheapest functions are told first.
double information_bound(const std::vector<double>& components, std::size_t useful_values,
                         double epsilon) {
  auto information = static_cast<double>(useful_values - 1 - components.size());
  double allowance = epsilon * epsilon;
  for (std::size_t i = components.size(); i-- > 0;) {
    const double price = std::max(components[i] - kComponentError, 0.0);
    if (price > allowance) {
      return information + allowance / price;
    }
    allowance -= price;
    ++information;
  }
  return information;
}

}  // namespace chi2

std::vector<double> chi2_divergences(const Matrix& joint) {
  const Matrix masses = dense::normalised_joint(joint);
  const std::vector<double> prior = dense::row_sums(masses);
  const std::vector<double> columns = dense::column_sums(masses);
  std::vector<double> divergences(columns.size());
  for (std::size_t s = 0; s < prior.size(); ++s) {
    for (std::size_t u = 0; u < columns.size(); ++u) {
      if (prior[s] > 0 && columns[u] > 0) {
        divergences[u] += std::pow(masses[s][u] / columns[u] - prior[s], 2) / prior[s];
      }
    }
  }
  return divergences;
}

double chi2_information(const Matrix& joint) {
  const std::vector<double> columns = dense::column_sums(dense::normalised_joint(joint));
  return dot(to_sparse(columns), chi2_divergences(joint));
}

std::vector<double> principal_inertia_components(const Matrix& joint) {
  const Matrix masses = dense::normalised_joint(joint);
  const bool is_tall = masses.size() > masses[0].size();
  return chi2::components_of(dense::source_of(is_tall ? dense::transposed(masses) : masses));
}

double chi2_information_bound(const Matrix& joint, double epsilon) {
  validate_criterion({.name = "chi2", .epsilon = epsilon});
  const std::vector<double> useful = dense::column_sums(dense::normalised_joint(joint));
  return chi2::information_bound(principal_inertia_components(joint), chi2::positive_count(useful),
                                 epsilon);
}

Chi2Mechanism measure_chi2(const Matrix& joint, const Matrix& kernel, const Matrix& target) {
  const Matrix masses = dense::normalised_joint(joint);
  const std::vector<double> useful = dense::column_sums(masses);
  dense::validate_channel(kernel, useful.size(), "the kernel");
  if (!target.empty()) {
    dense::validate_channel(target, useful.size(), "the target's channel");
  }
  const Matrix by_value = dense::transposed(kernel);
  const Matrix useful_joint = dense::rescaled(useful, by_value, {});
  Matrix secret_joint = dense::product(masses, by_value);
  Matrix target_joint = target.empty() ? useful_joint : dense::product(target, useful_joint);
  return {.kernel = kernel,
          .output_probabilities = dense::column_sums(useful_joint),
          .secret_joint = secret_joint,
          .target_joint = target_joint,
          .divergences = chi2_divergences(secret_joint),
          .information_nats = dense::information_nats(target_joint),
          .leakage_nats = dense::information_nats(secret_joint)};
}

double error_probability(const Matrix& joint) {
  Matrix masses = dense::normalised_joint(joint);
  if (masses.size() != masses[0].size()) {
    throw InputError(fmt::format("an error probability needs a square matrix, not {} by {}",
                                 masses.size(), masses[0].size()));
  }
  for (std::size_t i = 0; i < masses.size(); ++i) {
    masses[i][i] = 0;
  }
  const std::vector<double> errors = dense::row_sums(masses);
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

std::vector<double> conditional_mmse(const Matrix& joint) {
  std::vector<double> variances;
  for (const auto& column : dense::transposed(dense::normalised_joint(joint))) {
    const Sparse posterior = normalised(to_sparse(column));
    double mean = 0;
    for (const auto& [value, chance] : posterior) {
      mean += value * chance;
    }
    double& variance = variances.emplace_back();
    for (const auto& [value, chance] : posterior) {
      variance += chance * std::pow(value - mean, 2);
    }
  }
  return variances;
}

}  // namespace leakbound
