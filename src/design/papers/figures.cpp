#include "design/papers/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <utility>

#include "leakbound/chi2_disclosure.h"
#include "leakbound/design.h"
#include "leakbound/l1_tradeoff.h"
#include "leakbound/tradeoff.h"
#include "leakbound/watchdog.h"
#include "model/dense.h"

namespace leakbound {
namespace {

// Figures 1 and 2 of the paper are diagrams, and have no data.

Matrix example_source(const Matrix& leakage) { return dense::rescaled({}, leakage, {0.25, 0.75}); }

Figure approximation_figure() {
  Figure figure{"chi2-disclosure-figure-3",
                "Example 1: the approximate utility beside the exact optimum",
                {"epsilon", "approximation_nats", "optimum_nats", "singular_vector_nats"}};
  figure.panels = {{"", {"singular_vector_nats", "optimum_nats", "approximation_nats"}}};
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
  figure.panels = {{"The error in guessing the useful value",
                    {"error_probability", "perfect_privacy_error_probability"}},
                   {"The error in estimating the secret", {"mmse", "perfect_privacy_mmse"}}};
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

constexpr int kSteps = 40;

struct Example {
  Matrix joint;
  const char* name;
  int first_figure;
  double last_epsilon;
};

Design best_design(const Counts& counts, const char* criterion, double epsilon, double effort) {
  return design(
      counts,
      {.secret = {"S"}, .useful = {"Y"}, .criterion = {.name = criterion, .epsilon = epsilon}},
      {.effort = effort});
}

// The search for weighted-l1 proves no optimum, so the figure has the range in which that lies.
Figure weighted_figure(const Example& example) {
  // The search runs at every point, and on these small sources more effort changes little.
  constexpr double kEffort = 0.03;
  constexpr double kHeadroom = 1.08;
  const double entropy = entropies_of(example.joint).useful_bits;
  Figure figure{
      .name = fmt::format("tradeoff-figure-{}", example.first_figure),
      .title = fmt::format("Bounds for weighted-l1 on the {} example of IV-B", example.name),
      .columns = {"epsilon", "approximation_bits", "lower_bound_bits", "upper_bound_bits",
                  "best_found_bits", "optimum_at_most_bits", "useful_entropy_bits"},
      .panels = {
          {"All the bounds",
           {"best_found_bits", "lower_bound_bits", "approximation_bits", "upper_bound_bits",
            "useful_entropy_bits"},
           kHeadroom * entropy},
          {"Close to the optimum", {"best_found_bits", "lower_bound_bits", "approximation_bits"}}}};
  const Counts counts = counts_of(example.joint);
  // A mechanism that meets one bound meets every looser one.
  double best_bits = 0;
  for (int step = 0; step <= kSteps; ++step) {
    const double epsilon = example.last_epsilon * step / kSteps;
    const L1Mechanism found = weighted_l1_linear_program(example.joint, epsilon);
    const Design best = best_design(counts, "weighted-l1", epsilon, kEffort);
    best_bits = std::max(best_bits, best.mechanism.certificate().information_bits);
    figure.rows.push_back({epsilon, found.approximation_bits, found.information_bits,
                           weighted_l1_upper_bound_bits(example.joint, epsilon), best_bits,
                           best.upper_bound_bits, entropy});
  }
  return figure;
}

Figure strong_figure(const Example& example) {
  Figure figure{
      .name = fmt::format("tradeoff-figure-{}", example.first_figure + 1),
      .title = fmt::format("Bounds for l1 on the {} example of IV-B", example.name),
      .columns = {"epsilon", "approximation_bits", "lower_bound_bits", "optimum_bits",
                  "upper_bound_1_bits", "upper_bound_2_bits", "upper_bound_observed_bits",
                  "useful_entropy_bits"},
      .panels = {
          {"All the bounds",
           {"optimum_bits", "lower_bound_bits", "approximation_bits", "upper_bound_1_bits",
            "upper_bound_2_bits", "upper_bound_observed_bits", "useful_entropy_bits"}},
          {"Close to the optimum", {"optimum_bits", "lower_bound_bits", "approximation_bits"}}}};
  const double entropy = entropies_of(example.joint).useful_bits;
  const L1Geometry geometry = l1_geometry(example.joint);
  const Counts counts = counts_of(example.joint);
  for (int step = 0; step <= kSteps; ++step) {
    const double epsilon = example.last_epsilon * step / kSteps;
    const L1Mechanism found = l1_linear_program(example.joint, epsilon);
    const auto upper = [&](const L1Margin& margin) {
      return epsilon < margin.epsilon_limit ? std::optional(found.approximation_bits + margin.bits)
                                            : std::nullopt;
    };
    const L1Margins margins = l1_margins(geometry, epsilon);
    const Design best = best_design(counts, "l1", epsilon, 1);
    figure.rows.push_back({epsilon, found.approximation_bits, found.information_bits,
                           best.mechanism.certificate().information_bits, upper(margins.first),
                           upper(margins.second), l1_upper_bound_bits(example.joint, epsilon),
                           entropy});
  }
  return figure;
}

// The paper gives only the shape of its random source. The standard fixes this generator's output,
// though not that of its distributions.
Matrix random_source() {
  std::mt19937_64 random(1);
  Matrix joint(20, std::vector<double>(30));
  for (auto& row : joint) {
    for (double& entry : row) {
      entry = static_cast<double>(random() >> 11U);
    }
  }
  return joint;
}

}  // namespace

std::vector<Figure> chi2_figures() { return {approximation_figure(), error_figure()}; }

// U2 is exact for two useful values, so one curve shows both it and h0.
std::vector<Figure> information_figures() {
  Figure figure{.name = "tradeoff-figure-2",
                .title = "Upper bounds on h0 for a binary symmetric channel (Example 3)",
                .columns = {"theta", "u1_bits", "u2_bits", "h0_bits", "useful_entropy_bits"},
                .panels = {{"", {"h0_bits", "u1_bits", "useful_entropy_bits"}}}};
  for (int percent = 0; percent <= 50; ++percent) {
    const double theta = percent / 100.0;
    const Matrix joint = {{1 - theta, theta}, {theta, 1 - theta}};
    const ZeroLeakageBounds bounds = zero_leakage_bounds(joint);
    figure.rows.push_back({theta, bounds.u1_bits, bounds.u2_bits,
                           observed_optimum(joint).lower_bits, entropies_of(joint).useful_bits});
  }
  return {figure};
}

std::vector<Figure> l1_figures() {
  // Each range goes past the ends of both margins.
  const Example first{
      {{0.693, 0.027, 0.108, 0.072}, {0.006, 0.085, 0.004, 0.005}}, "first", 3, 0.04};
  const Example second{
      {{0.350, 0.025, 0.085, 0.040}, {0.025, 0.425, 0.035, 0.015}}, "second", 5, 0.2};
  return {weighted_figure(first), strong_figure(first), weighted_figure(second),
          strong_figure(second)};
}

std::vector<Figure> watchdog_figures() {
  constexpr std::array kOrders{1.5, 2.0, 10.0, 100.0, std::numeric_limits<double>::infinity()};
  Figure figure{"alpha-watchdog-figure-1",
                "Sibson and maximum Sibson information against NMIL, for a random source of 20 "
                "secret and 30 useful values",
                {"nmil", "merged_values"}};
  figure.panels = {{"Sibson information", {}}, {"Maximum Sibson information", {}}};
  for (const double alpha : kOrders) {
    figure.columns.push_back(fmt::format("sibson_alpha_{}_nats", alpha));
    figure.panels[0].curves.push_back(figure.columns.back());
    figure.columns.push_back(fmt::format("max_sibson_alpha_{}_nats", alpha));
    figure.panels[1].curves.push_back(figure.columns.back());
  }
  // Each order ranks the values in its own way, and so has its own points on the horizontal axis.
  const Matrix joint = random_source();
  for (std::size_t curve = 0; curve < kOrders.size(); ++curve) {
    for (const WatchdogStep& step : watchdog_sweep(joint, kOrders[curve])) {
      auto& row = figure.rows.emplace_back(figure.columns.size());
      row[0] = step.nmil;
      row[1] = static_cast<double>(step.merged_values);
      row[2 + 2 * curve] = step.sibson_nats;
      row[3 + 2 * curve] = step.max_sibson_nats;
    }
  }
  return {std::move(figure)};
}

}  // namespace leakbound
