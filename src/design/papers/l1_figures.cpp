#include <fmt/core.h>

#include "design/papers/figures.h"
#include "leakbound/design.h"
#include "leakbound/l1_tradeoff.h"

namespace leakbound {
namespace {

constexpr int kSteps = 40;

struct Example {
  Matrix joint;
  const char* name;
  int first_figure;
  double last_epsilon;
};

Figure weighted_figure(const Example& example) {
  Figure figure{
      .name = fmt::format("tradeoff-figure-{}", example.first_figure),
      .title = fmt::format("Bounds for weighted-l1 on the {} example of IV-B", example.name),
      .columns = {"epsilon", "approximation_bits", "lower_bound_bits", "upper_bound_bits"}};
  for (int step = 0; step <= kSteps; ++step) {
    const double epsilon = example.last_epsilon * step / kSteps;
    const L1Mechanism found = weighted_l1_linear_program(example.joint, epsilon);
    figure.rows.push_back({epsilon, found.approximation_bits, found.information_bits,
                           weighted_l1_upper_bound_bits(example.joint, epsilon)});
  }
  return figure;
}

Figure strong_figure(const Example& example) {
  Figure figure{
      .name = fmt::format("tradeoff-figure-{}", example.first_figure + 1),
      .title = fmt::format("Bounds for l1 on the {} example of IV-B", example.name),
      .columns = {"epsilon", "approximation_bits", "lower_bound_bits", "optimum_bits",
                  "upper_bound_1_bits", "upper_bound_2_bits", "upper_bound_observed_bits"}};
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
    const Design best =
        design(counts,
               {.secret = {"S"}, .useful = {"Y"}, .criterion = {.name = "l1", .epsilon = epsilon}});
    figure.rows.push_back({epsilon, found.approximation_bits, found.information_bits,
                           best.mechanism.certificate().information_bits, upper(margins.first),
                           upper(margins.second), l1_upper_bound_bits(example.joint, epsilon)});
  }
  return figure;
}

}  // namespace

std::vector<Figure> l1_figures() {
  // Each range goes past the ends of both margins.
  const Example first{
      {{0.693, 0.027, 0.108, 0.072}, {0.006, 0.085, 0.004, 0.005}}, "first", 3, 0.04};
  const Example second{
      {{0.350, 0.025, 0.085, 0.040}, {0.025, 0.425, 0.035, 0.015}}, "second", 5, 0.2};
  return {weighted_figure(first), strong_figure(first), weighted_figure(second),
          strong_figure(second)};
}

}  // namespace leakbound
