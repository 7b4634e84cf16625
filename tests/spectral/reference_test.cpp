// The reference values name the variables as each paper does.

#include <algorithm>
#include <cmath>
#include <limits>

#include "leakbound/chi2_disclosure.h"
#include "leakbound/watchdog.h"
#include "spectral/sources.h"
#include "support/paper_values.h"

namespace leakbound {
namespace {

using Vector = std::vector<double>;

Matrix chi2_joint(const PaperCase& paper) {
  return joint_from(paper.input<Matrix>("P_X_given_Y"), paper.input<Vector>("P_Y"));
}

Matrix swapped_columns(const Matrix& matrix) {
  return dense::product(matrix, Matrix{{0, 1}, {1, 0}});
}

Matrix reordered(const Matrix& matrix) { return swapped_columns({matrix[1], matrix[0]}); }

Vector logs_of(Vector values) {
  for (double& value : values) {
    value = std::log(value);
  }
  return values;
}

void check_chi2_example(PaperCase& paper) {
  const Matrix joint = chi2_joint(paper);
  const double epsilon = paper.input("eps");
  const Chi2Spectrum spectrum = chi2_spectrum(joint);
  const Chi2Mechanism mechanism = singular_vector_mechanism(joint, epsilon);
  paper.check("P_X", dense::row_sums(mechanism.secret_joint));
  paper.check("W", spectrum.w);
  paper.check("singular_values", spectrum.singular_values);
  paper.check("L_star", spectrum.direction);
  paper.check("sqrt_P_X", spectrum.root_prior);
  paper.check("direction_v", spectrum.useful_shift);
  paper.check("utility_coefficient_nats", approximate_information_nats(spectrum, 1));
  paper.check("utility_coefficient_bits", approximate_information_nats(spectrum, 1) / kNatsPerBit);
  paper.check("eps_max_exact", spectrum.largest_epsilon);
  paper.check("eps_bound_prop3", spectrum.utility_series_epsilon);
  paper.check("eps_bound_prop2", spectrum.leakage_series_epsilon);
  paper.check("P_U_given_Y", mechanism.kernel);
  paper.check("I_UY_exact", mechanism.information_nats);
  paper.check("I_UY_exact", kept_nats(design(counts_of(joint),
                                             problem_for("singular-vector", {"chi2", epsilon}))));
  paper.check("I_UY_approx", approximate_information_nats(spectrum, epsilon));
  paper.check("I_UX_exact", mechanism.leakage_nats);
  paper.check("chi2_per_output", mechanism.divergences, 1e-12);
  if (paper.expects("MMSE_given_U0_printed_sign")) {
    paper.check("P_error_with_printed_sign",
                error_probability(swapped_columns(mechanism.target_joint)));
    paper.check("P_error_with_labels_swapped", error_probability(mechanism.target_joint));
    paper.check("MMSE_given_U0_printed_sign", conditional_mmse(mechanism.secret_joint)[1]);
  }
  if (paper.expects("W_in_order_0_1")) {
    paper.check("W_in_order_0_1", chi2_spectrum(reordered(joint)).w);
  }
}

TEST(Chi2Reference, Examples) {
  SKIP_WITHOUT_SHARED();
  for (const std::string id : {"example1", "example2.alpha_0.1", "example2.alpha_0.25",
                               "example2.alpha_0.4", "example3", "three_symbols"}) {
    PaperCase paper("chi2." + id);
    check_chi2_example(paper);
  }
}

TEST(Chi2Reference, BeyondTheRange) {
  SKIP_WITHOUT_SHARED();
  PaperCase paper("chi2.example1.beyond_range");
  const Matrix joint = chi2_joint(paper);
  const double epsilon = paper.input("eps");
  const Chi2Spectrum spectrum = chi2_spectrum(joint);
  const Vector prior = dense::column_sums(joint);
  paper.check("formula_19_posterior", Vector{prior[0] + epsilon * spectrum.useful_shift[0],
                                             prior[1] + epsilon * spectrum.useful_shift[1]});
  const Chi2Mechanism best = two_value_chi2_optimum(joint, epsilon);
  paper.check("optimal_P_U", best.output_probabilities);
  paper.check("optimal_I_UY", best.information_nats);
  paper.check("optimal_I_UY",
              kept_nats(design(counts_of(joint), problem_for("optimal", {"chi2", epsilon}))));
  paper.check("I_UY_approx", approximate_information_nats(spectrum, epsilon));
}

TEST(Chi2Reference, Adversary) {
  SKIP_WITHOUT_SHARED();
  PaperCase paper("chi2.extension_A");
  const double epsilon = paper.input("eps");
  const AdversaryMechanism found =
      adversary_mechanism(chi2_joint(paper), paper.input<Matrix>("P_U_given_Uprime"), epsilon);
  const Matrix& inverse = found.inverse_channel;
  paper.check("a_b_c_d", Vector{inverse[0][0], inverse[1][0], inverse[0][1], inverse[1][1]});
  paper.check("P_U", found.mechanism.output_probabilities);
  paper.check("P_U_given_Y", found.mechanism.kernel);
  paper.check("implied_P_Uprime_given_U", found.forward_channel);
  paper.check("I_UY_approx", found.approximate_information_nats);
  paper.check("I_UY_exact", found.mechanism.information_nats);
  paper.check("chi2_Uprime", found.adversary_divergences, 1e-12);
  paper.check("chi2_U", found.mechanism.divergences, 1e-12);
  const auto printed = [&](std::size_t u) {
    return std::pow(epsilon * std::hypot(inverse[0][u], inverse[1][u]), 2);
  };
  paper.check("prop9_bound_as_stated", Vector{printed(0), printed(1)}, 1e-12);
}

TEST(Chi2Reference, FixedForwardChannel) {
  SKIP_WITHOUT_SHARED();
  PaperCase paper("chi2.extension_A.forward_channel");
  const Matrix joint = chi2_joint(paper);
  const auto forward = paper.input<Matrix>("P_Uprime_given_U");
  const auto kernel = paper.input<Matrix>("P_U_given_Y");
  paper.check("chi2_Uprime", measure_chi2(joint, dense::product(forward, kernel)).divergences,
              1e-13);
  paper.check("I_UY", measure_chi2(joint, kernel).information_nats);
  // A symmetric channel is its own reverse when its input is uniform.
  paper.check("corollary4_I_UY_exact",
              adversary_mechanism(joint, forward, paper.input("eps")).mechanism.information_nats);
}

TEST(Chi2Reference, UtilityProvider) {
  SKIP_WITHOUT_SHARED();
  for (const std::string id : {"sigma_above_1", "sigma_equal_1", "remark8"}) {
    PaperCase paper("chi2.extension_B." + id);
    const auto useful = paper.input<Vector>("P_X");
    const Matrix joint = joint_from(paper.input<Matrix>("P_Z_given_X"), useful);
    const auto target = paper.input<Matrix>("P_Y_given_X");
    const double epsilon = paper.input("eps");
    const Chi2Spectrum spectrum = chi2_spectrum(joint, target);
    const Chi2Mechanism mechanism = singular_vector_mechanism(joint, epsilon, target);
    paper.check("singular_values_W1W2", spectrum.singular_values);
    paper.check("sigma_used", spectrum.sigma);
    paper.check("L_star", spectrum.direction);
    paper.check("P_U_given_X", mechanism.kernel);
    paper.check("I_UY_approx", approximate_information_nats(spectrum, epsilon));
    paper.check("I_UY_exact", mechanism.information_nats);
    paper.check("I_UY_exact",
                kept_nats(design(counts_with_target(joint, target),
                                 problem_for("singular-vector", {"chi2", epsilon}, {"T"}))));
    paper.check("chi2_per_output", mechanism.divergences, 1e-12);
    paper.check("eps_max_exact", spectrum.largest_epsilon);
    const Vector prior = dense::product(target, useful);
    double range = std::numeric_limits<double>::infinity();
    for (std::size_t t = 0; t < prior.size(); ++t) {
      range = std::min(range, prior[t] / std::abs(spectrum.target_shift[t]));
    }
    paper.check("eps_max_if_only_P_Y_given_U_checked", range);
  }
}

TEST(Chi2Reference, ThreeOutputsBeatTwo) {
  SKIP_WITHOUT_SHARED();
  PaperCase paper("chi2.binary_output_not_exact");
  const Matrix joint = chi2_joint(paper);
  const double epsilon = paper.input("eps");
  paper.check("best_plus_minus_I_UY", singular_vector_mechanism(joint, epsilon).information_nats);
  // The direction is (2, -1, -1) / sqrt(6), so the three outputs are the cycles of its opposite.
  const Vector shift = chi2_spectrum(joint).useful_shift;
  Matrix kernel(3, Vector(3));
  for (std::size_t u = 0; u < 3; ++u) {
    for (std::size_t y = 0; y < 3; ++y) {
      kernel[u][y] = 1.0 / 3 - epsilon * shift[(u + y) % 3];
    }
  }
  paper.check("three_output_I_UY", measure_chi2(joint, kernel).information_nats);
  paper.check("three_output_I_UY",
              kept_nats(design(counts_of(joint), problem_for("optimal", {"chi2", epsilon}))), 1e-6);
}

struct WatchdogCase : PaperCase {
  explicit WatchdogCase(const std::string& id)
      : PaperCase("watchdog." + id),
        joint(input<Matrix>("P_SX")),
        alpha(input<nlohmann::json>("alpha") == "inf" ? std::numeric_limits<double>::infinity()
                                                      : input("alpha")),
        plain(watchdog_partition(joint, alpha, input("eps"))) {}

  Matrix joint;
  double alpha;
  WatchdogPartition plain;
};

void check_sweep(WatchdogCase& paper) {
  Matrix curves(3);
  for (const WatchdogStep& step : watchdog_sweep(paper.joint, paper.alpha)) {
    curves[0].push_back(step.nmil);
    curves[1].push_back(step.sibson_nats);
    curves[2].push_back(step.max_sibson_nats);
  }
  paper.check("order", risk_order(paper.joint, paper.alpha));
  paper.check("sweep_NMIL", curves[0]);
  paper.check("sweep_sibson", curves[1]);
  paper.check("sweep_max_sibson", curves[2]);
}

TEST(WatchdogReference, EachOrder) {
  SKIP_WITHOUT_SHARED();
  for (const std::string id : {"alpha_1.5", "alpha_2", "alpha_10", "alpha_inf"}) {
    WatchdogCase paper(id);
    const Merging& merging = paper.plain.merging;
    if (paper.expects("lift")) {
      const Inspection raw = inspect(counts_of(paper.joint), {"S"}, {"Y"});
      paper.check("lift", lift_matrix(paper.joint));
      paper.check("I_SX", raw.disclosure.leakage.at("mi") * kNatsPerBit);
      paper.check("H_X", raw.useful_bits * kNatsPerBit);
    } else {
      paper.check("merged_log_alpha_lift", merging.log_alpha_lifts.back());
    }
    paper.check("alpha_lift", alpha_lifts(paper.joint, paper.alpha));
    paper.check("sibson", sibson_information_nats(paper.joint, paper.alpha));
    paper.check("max_sibson", max_sibson_information_nats(paper.joint, paper.alpha));
    paper.check("high_risk", paper.plain.high_risk);
    paper.check("sibson_after", merging.sibson_nats);
    paper.check("max_sibson_after", merging.max_sibson_nats);
    paper.check("I_XY", merging.information_nats);
    paper.check("NMIL", merging.nmil);
    check_sweep(paper);
  }
}

TEST(WatchdogReference, Counterexamples) {
  SKIP_WITHOUT_SHARED();
  WatchdogCase high("merged_still_high");
  WatchdogCase wasteful("not_utility_optimal");
  WatchdogCase one_sided("one_sided");
  WatchdogCase rare("rare_secret");
  for (WatchdogCase* paper : {&high, &wasteful, &one_sided, &rare}) {
    paper->check("log_alpha_lift", logs_of(alpha_lifts(paper->joint, paper->alpha)));
  }
  high.check("high_risk", high.plain.high_risk);
  high.check("merged_log_alpha_lift", high.plain.merging.log_alpha_lifts.back());
  const Merging pairs = measure_merging(wasteful.joint, {{0, 1}, {2, 3}}, wasteful.alpha);
  wasteful.check("I_XY_watchdog", wasteful.plain.merging.information_nats);
  wasteful.check("I_XY_two_groups_01_23", pairs.information_nats);
  wasteful.check("log_alpha_lift_two_groups", pairs.log_alpha_lifts);
  rare.check("max_lift", alpha_lifts(rare.joint, std::numeric_limits<double>::infinity()));
}

TEST(SpectralReference, NoCaseIsLeftOut) {
  SKIP_WITHOUT_SHARED();
  const auto cases_of = [](const std::string& name) {
    return std::count_if(PaperCase::all().begin(), PaperCase::all().end(),
                         [&](const nlohmann::json& entry) { return entry.at("paper") == name; });
  };
  EXPECT_EQ(cases_of("chi2-disclosure"), 13);
  EXPECT_EQ(cases_of("alpha-watchdog"), 8);
}

}  // namespace
}  // namespace leakbound
