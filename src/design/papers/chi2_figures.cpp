// Figures 1 and 2 of the paper are diagrams, and have no data.

#include "design/papers/figures.h"
#include "leakbound/chi2_disclosure.h"
#include "model/dense.h"

namespace leakbound {
namespace {

Matrix example_source(const Matrix& leakage) { return dense::rescaled({}, leakage, {0.25, 0.75}); }

Figure approximation_figure() {
  Figure figure{"chi2-disclosure-figure-3",
                "Example 1: the approximate utility beside the exact optimum",
                {"epsilon", "approximation_nats", "optimum_nats", "singular_vector_nats"}};
  const Matrix joint = example_source({{0.25, 0.4}, {0.75, 0.6}});
  const Chi2Spectrum spectrum = chi2_spectrum(joint);
  for (int step = 0; step <= 100; ++step) {
    const double epsilon = step / 1000.0;
    figure.rows.push_back(
        {epsilon, approximate_information_nats(spectrum, epsilon),
         two_value_chi2_optimum(joint, epsilon).information_nats,
         epsilon <= spectrum.largest_epsilon
             ? std::optional(singular_vector_mechanism(joint, epsilon).information_nats)
             : std::nullopt});
  }
  return figure;
}

// The paper does not give its epsilon.
Figure error_figure() {
  constexpr double kEpsilon = 0.05;
  Figure figure{"chi2-disclosure-figure-4",
                "Example 2 at epsilon 0.05: the error probability and the MMSE of the secret, "
                "beside perfect privacy",
                {"crossover_probability", "error_probability", "mmse",
                 "perfect_privacy_error_probability", "perfect_privacy_mmse"}};
  for (int step = 0; step < 50; ++step) {
    const double crossover = step / 100.0;
    const Matrix joint = example_source({{1 - crossover, crossover}, {crossover, 1 - crossover}});
    const Chi2Mechanism silent = singular_vector_mechanism(joint, 0);
    auto& row = figure.rows.emplace_back();
    row = {crossover, std::nullopt, std::nullopt, error_probability(silent.target_joint),
           conditional_mmse(silent.secret_joint)[0]};
    if (kEpsilon <= chi2_spectrum(joint).largest_epsilon) {
      const Chi2Mechanism mechanism = singular_vector_mechanism(joint, kEpsilon);
      row[1] = error_probability(mechanism.target_joint);
      // The paper's U = 0, whose sign is the opposite of ours.
      row[2] = conditional_mmse(mechanism.secret_joint)[1];
    }
  }
  return figure;
}

}  // namespace

std::vector<Figure> chi2_figures() { return {approximation_figure(), error_figure()}; }

}  // namespace leakbound
