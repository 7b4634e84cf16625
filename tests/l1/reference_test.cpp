#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "l1/sources.h"
#include "leakbound/l1_tradeoff.h"
#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "support/paper_sources.h"
#include "support/paper_values.h"

namespace leakbound {
namespace {

double nats(double bits) { return bits * std::numbers::ln2; }

template <typename Field>
std::vector<Field> of_each_basis(const L1Geometry& geometry, Field L1Basis::*field) {
  std::vector<Field> fields;
  fields.reserve(geometry.bases.size());
  for (const L1Basis& basis : geometry.bases) {
    fields.push_back(basis.*field);
  }
  return fields;
}

void check_information(PaperCase& reference, const Matrix& joint, double epsilon) {
  check_closed_forms(reference, joint, epsilon);
  reference.check("g_0", hidden_optimum(joint).lower_bits);
  reference.check("h_0", observed_optimum(joint).lower_bits);
  // The reference gives these two to five digits, with this tolerance.
  reference.check("g_eps_grid", hidden_optimum(joint, epsilon).lower_bits, 1e-4);
  reference.check("h_eps_grid", observed_optimum(joint, epsilon).lower_bits, 1e-4);

  const auto kept = [&](const Representation& u) {
    return measure_representation(joint, u).information_bits;
  };
  const Representation intervals = interval_representation(joint);
  const Representation strong = strong_representation(joint);
  reference.check("I_UY_interval_FRL", kept(intervals));
  reference.check("I_UY_EFRL_on_interval_FRL", kept(extended(joint, intervals, epsilon)));
  reference.check("I_UY_ESFRL_on_optimal_FRL", kept(extended(joint, strong, epsilon)));
  reference.check("I_UY_time_share_optimal_FRL_with_Y", kept(time_shared(joint, strong, epsilon)));
}

TEST(L1Reference, TheTwoExamples) {
  SKIP_WITHOUT_SHARED();
  for (const char* id : {"tradeoff.matrix1", "tradeoff.matrix2"}) {
    PaperCase reference(id);
    const auto joint = reference.input<Matrix>("P_XY");
    check_information(reference, joint, reference.input("eps_bits"));
    const L1Geometry geometry = l1_geometry(joint);
    reference.check("Omega1", of_each_basis(geometry, &L1Basis::useful));
    reference.check("base_points", of_each_basis(geometry, &L1Basis::posterior));
    reference.check("sigma_max_H", of_each_basis(geometry, &L1Basis::sensitivity));
    reference.check("eps2", geometry.epsilon2);
    reference.check("eps2_over_2", l1_margins(geometry, 0).first.epsilon_limit);
    reference.check("eps2_over_2sqrtX", l1_margins(geometry, 0).second.epsilon_limit);
  }
}

TEST(L1Reference, Theorems6And7) {
  SKIP_WITHOUT_SHARED();
  for (const char* id : {"tradeoff.matrix1.l1_eps_0.005", "tradeoff.matrix1.l1_eps_0.01",
                         "tradeoff.matrix2.l1_eps_0.01", "tradeoff.matrix2.l1_eps_0.05"}) {
    PaperCase reference(id);
    const auto joint = reference.input<Matrix>("P_XY");
    const double epsilon = reference.input("eps");
    const L1Mechanism strong = l1_linear_program(joint, epsilon);
    const L1Margins margins = l1_margins(l1_geometry(joint), epsilon);
    reference.check("strong_approx", nats(strong.approximation_bits));
    reference.check("strong_LP_kernel_I_UY", nats(strong.information_bits));
    reference.check("strong_exact_g", nats(kept_bits(joint, problem_of("l1", epsilon))));
    reference.check("U1_g", nats(strong.approximation_bits + margins.first.bits));
    reference.check("U2_g", nats(strong.approximation_bits + margins.second.bits));
    reference.check("U_h", nats(l1_upper_bound_bits(joint, epsilon)));
    reference.check("weighted_approx_cap_Y",
                    nats(weighted_l1_linear_program(joint, epsilon).approximation_bits));
    reference.check("U_g_weighted_cap_Y", nats(weighted_l1_upper_bound_bits(joint, epsilon)));
    reference.check("L1_h_weighted", nats(weighted_lower_bounds(joint, epsilon).l1_bits));
    reference.check("L2_h_weighted", nats(weighted_lower_bounds(joint, epsilon).l2_bits));
  }
}

TEST(L1Reference, SplittingOutputsDefeatsTheWeightedCriterion) {
  SKIP_WITHOUT_SHARED();
  PaperCase reference("tradeoff.weighted_split");
  const auto joint = reference.input<Matrix>("P_XY");
  const double epsilon = reference.input("eps");
  const Counts counts = counts_of(joint);
  const double raw = inspect(counts, {"S"}, {"Y"}).disclosure.leakage.at("weighted-l1");
  const auto labels = static_cast<std::uint32_t>(std::ceil(raw / epsilon - 1e-9));
  MechanismSpec spec{
      .secret = {"S"},
      .useful = {"Y"},
      .target = {},
      .criterion = {.name = "weighted-l1", .epsilon = epsilon, .max_outputs = 4 * labels},
      .reads = {"Y"},
      .columns = {"U"},
      .outputs = {},
      .kernel = {}};
  for (const auto& [value, weight] : counts.select({"Y"})) {
    KernelRow& row = spec.kernel.emplace_back(KernelRow{value, {}, {}});
    for (std::uint32_t label = 0; label < labels; ++label) {
      row.outputs.push_back(spec.outputs.size());
      row.weights.push_back((kKernelDenominator + label) / labels);
      spec.outputs.push_back({std::to_string(spec.outputs.size())});
    }
  }
  const Audit split = audit(counts, spec);
  reference.check("k", labels);
  reference.check("max_weighted_l1", split.disclosure.leakage.at("weighted-l1"));
  reference.check("I_UY", nats(split.information_bits));
  reference.check("theorem6_upper_bound", nats(weighted_l1_upper_bound_bits(joint, epsilon)));
  EXPECT_GE(weighted_l1_upper_bound_bits(joint, epsilon, spec.outputs.size()),
            split.information_bits);
}

TEST(L1Reference, Corollaries1And2AreReversed) {
  SKIP_WITHOUT_SHARED();
  PaperCase reference("tradeoff.corollaries_1_2");
  const auto joint = reference.input<Matrix>("P_XY");
  const auto observed_nats = [&](const char* criterion, double epsilon) {
    return nats(kept_bits(joint, problem_of(criterion, epsilon, "optimal", Access::kObserved)));
  };
  const double small = 0.02 / std::numbers::ln2;
  reference.check("h_at_0.02_nats", observed_nats("mi", small));
  // The reference is for the symmetric mechanism on the bound, which the optimum then beats.
  const double weighted = weighted_l1_implied_by_mi(small);
  const double flipped = 0.5 - weighted;
  const double symmetric =
      nats(entropies_of({{1 - flipped, flipped}, {flipped, 1 - flipped}}).mutual_bits);
  reference.check("h_weighted_at_0.2_two_outputs", symmetric);
  EXPECT_GT(observed_nats("weighted-l1", weighted), symmetric);
  reference.check("h_strong_at_0.2", observed_nats("l1", 0.2));
  reference.check("h_at_0.08_nats", observed_nats("mi", mi_bits_implied_by_l1(joint, 0.2)));
}

TEST(L1Reference, Corollary7FailsOnADegenerateSource) {
  SKIP_WITHOUT_SHARED();
  PaperCase reference("tradeoff.corollary7_degenerate");
  const auto joint = reference.input<Matrix>("P_XY");
  const double epsilon = reference.input("eps");
  const L1Geometry geometry = l1_geometry(joint);
  EXPECT_TRUE(geometry.degenerate);
  const L1Margin margin = l1_margins(geometry, epsilon).second;
  const double approximation = l1_linear_program(joint, epsilon).approximation_bits;
  reference.check("Omega1", of_each_basis(geometry, &L1Basis::useful));
  reference.check("eps2", geometry.epsilon2);
  reference.check("eps2_over_2sqrtX", margin.epsilon_limit);
  reference.check("strong_approx", nats(approximation));
  reference.check("U2_g", nats(approximation + margin.bits));
  reference.check("strong_exact_g", nats(kept_bits(joint, problem_of("l1", epsilon))));
}

}  // namespace
}  // namespace leakbound
