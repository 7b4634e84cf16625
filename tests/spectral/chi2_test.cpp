#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "design/papers/figures.h"
#include "leakbound/chi2_disclosure.h"
#include "methods/core/construction.h"
#include "spectral/sources.h"
#include "support/errors.h"

namespace leakbound {
namespace {

using Vector = std::vector<double>;

Matrix example_1() { return joint_from({{0.25, 0.4}, {0.75, 0.6}}, {0.25, 0.75}); }

void expect_near(const Vector& found, const Vector& wanted, double tolerance) {
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_NEAR(found[i], wanted[i], tolerance) << "entry " << i;
  }
}

Matrix random_square(std::mt19937_64& random) {
  const std::size_t size = 2 + random() % 3;
  return dense::normalised_joint(random_counts(random, size, size, 1, 40, 60));
}

Matrix random_channel(std::mt19937_64& random, std::size_t rows, std::size_t columns) {
  const Matrix counts = random_counts(random, rows, columns, 1, 1000);
  Vector scales = dense::column_sums(counts);
  for (double& scale : scales) {
    scale = 1 / scale;
  }
  return dense::rescaled({}, counts, scales);
}

TEST(Chi2Paper, Example1) {
  const Chi2Spectrum spectrum = chi2_spectrum(example_1());
  expect_near(spectrum.w[0], {-4.8166, 4.2583}, 5e-5);
  expect_near(spectrum.w[1], {3.4761, -1.5366}, 5e-5);
  expect_near(spectrum.singular_values, {7.4012, 1}, 5e-5);
  expect_near(spectrum.direction, {0.7984, -0.6021}, 5e-5);
  expect_near(spectrum.useful_shift, {-3.2048, 3.2048}, 5e-5);
  EXPECT_NEAR(approximate_information_nats(spectrum, 1), 27.39, 5e-3);
  EXPECT_NEAR(spectrum.largest_epsilon, 0.078, 5e-5);
}

TEST(Chi2Paper, Example2InClosedForm) {
  for (const double a : {0.01, 0.2, 0.45}) {
    const Chi2Spectrum spectrum = chi2_spectrum(joint_from({{1 - a, a}, {a, 1 - a}}, {0.25, 0.75}));
    const double root = std::sqrt((2 * a + 1) * (3 - 2 * a));
    EXPECT_NEAR(spectrum.sigma, root / std::sqrt(3) / (1 - 2 * a), 1e-12);
    expect_near(spectrum.direction, {std::sqrt(3 - 2 * a) / 2, -std::sqrt(2 * a + 1) / 2}, 1e-12);
    EXPECT_NEAR(spectrum.largest_epsilon, (1 - 2 * a) / root, 1e-12);
    EXPECT_NEAR(approximate_information_nats(spectrum, spectrum.largest_epsilon), 1.0 / 6, 1e-12);
  }
}

TEST(Chi2Paper, Example3) {
  const Chi2Spectrum spectrum = chi2_spectrum(joint_from({{0.9, 0.05}, {0.1, 0.95}}, {0.06, 0.94}));
  expect_near(spectrum.w[0], {1.4501, -0.2277}, 5e-5);
  expect_near(spectrum.w[1], {-0.0386, 1.0355}, 5e-5);
  EXPECT_NEAR(approximate_information_nats(spectrum, 1), 1.1141, 5e-5);
}

TEST(Chi2Paper, FigureThreeApproachesTheOptimum) {
  const Figure figure = chi2_figures().at(0);
  for (const auto& row : figure.rows) {
    const double epsilon = row.at(0).value();
    ASSERT_EQ(row.at(3).has_value(), epsilon < 0.0785);
    EXPECT_NEAR(row[3].value_or(*row[2]), *row[2], 1e-12);
    if (epsilon <= 0.02) {
      EXPECT_NEAR(*row[1], *row[2], 0.01 * *row[2] + 1e-15);
    }
  }
}

TEST(Chi2Paper, FigureFourTradesTheSecretForFewerErrors) {
  const Figure figure = chi2_figures().at(1);
  const auto& row = figure.rows.at(25);
  expect_near({*row[0], *row[1], *row[2], *row[3], *row[4]},
              {0.25, 0.5 - 0.05 * std::sqrt(3.75) / 2, 0.227737526, 0.5, 0.375 * 0.625}, 1e-9);
  EXPECT_FALSE(figure.rows.back()[1]);
}

TEST(Chi2Spectrum, ARepeatedValueOfOneStillGivesADirection) {
  const Matrix same{{0.2, 0, 0}, {0, 0.3, 0}, {0, 0, 0.5}};
  const Matrix leakage{{0.7, 0.2}, {0.3, 0.8}};
  const Matrix joint = joint_from(leakage, {0.4, 0.6});
  expect_near(singular_vector_mechanism(same, 0.9).divergences, {0.81, 0.81}, 1e-12);
  // Remark 7, and then a target that nothing can tell about.
  expect_near(chi2_spectrum(joint, leakage).singular_values, {1, 1}, 1e-12);
  for (const Matrix& target : {leakage, Matrix{{0.5, 0.5}, {0.5, 0.5}}, Matrix{{1, 1}}}) {
    expect_near(singular_vector_mechanism(joint, 0.1, target).divergences, {0.01, 0.01}, 1e-12);
  }
}

TEST(Chi2Spectrum, AgreesWithTheInertiaComponents) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Matrix joint = random_square(random);
    const Chi2Spectrum spectrum = chi2_spectrum(joint);
    const Vector components = principal_inertia_components(joint);
    EXPECT_NEAR(std::accumulate(components.begin(), components.end(), 0.0), chi2_information(joint),
                1e-12);
    EXPECT_NEAR(components.back() * spectrum.sigma * spectrum.sigma, 1, 1e-9);
    EXPECT_NEAR(spectrum.singular_values.back(), 1, 1e-12);
    EXPECT_LE(spectrum.utility_series_epsilon, spectrum.largest_epsilon);

    // Proposition 5 is tight, and Remark 2 holds.
    const double epsilon = spectrum.largest_epsilon * (trial % 4 + 1) / 4;
    const Chi2Mechanism mechanism = singular_vector_mechanism(joint, epsilon);
    expect_near(mechanism.divergences, Vector(2, epsilon * epsilon), 1e-12);
    expect_near(mechanism.output_probabilities, {0.5, 0.5}, 1e-12);
    EXPECT_NEAR(chi2_information(mechanism.target_joint), chi2_information_bound(joint, epsilon),
                1e-9);
    EXPECT_LE(mechanism.leakage_nats, epsilon * epsilon);
    EXPECT_NEAR(singular_vector_mechanism(joint, epsilon / 100).information_nats /
                    approximate_information_nats(spectrum, epsilon / 100),
                1, 1e-4);
  }
}

TEST(Chi2Measures, AnyKernelObeysTheBoundsAndPostProcessing) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const Matrix joint = random_counts(random, 2 + random() % 4, 2 + random() % 4);
    const Matrix kernel = random_channel(random, 3, joint[0].size());
    const Chi2Mechanism first = measure_chi2(joint, kernel);
    const Chi2Mechanism second =
        measure_chi2(joint, dense::product(random_channel(random, 2, 3), kernel));
    EXPECT_LE(
        chi2_information(first.target_joint),
        chi2_information_bound(joint, std::sqrt(chi2_information(first.secret_joint))) + 1e-9);
    EXPECT_LE(chi2_information(second.secret_joint), chi2_information(first.secret_joint));
    EXPECT_LE(std::ranges::max(second.divergences), std::ranges::max(first.divergences));
  }
}

TEST(Chi2Adversary, SitsOnItsBoundBehindTheImpliedChannel) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Matrix joint = random_square(random);
    Problem problem = problem_for("singular-vector", {"chi2", 0});
    problem.reverse_channel = random_channel(random, 2, 2);
    const double epsilon = problem.criterion.epsilon =
        adversary_mechanism(joint, problem.reverse_channel, 0).largest_epsilon * (trial % 3 + 1) /
        3;
    const AdversaryMechanism found = adversary_mechanism(joint, problem.reverse_channel, epsilon);
    const auto [first, second] = found.output_epsilons;
    expect_near(found.adversary_divergences, Vector(2, epsilon * epsilon), 1e-12);
    expect_near(found.mechanism.divergences, {first * first, second * second}, 1e-12);

    const Design built = design(counts_of(joint), problem);
    const MechanismSpec& spec = built.mechanism.spec();
    EXPECT_DOUBLE_EQ(spec.criterion.epsilon, std::max(first, second));
    EXPECT_NEAR(kept_nats(built), found.mechanism.information_nats, 1e-5);
    // The channel that is reported must fit the groups as the file orders them.
    Matrix kernel(2, Vector(joint.size()));
    for (std::size_t y = 0; y < joint.size(); ++y) {
      for (std::size_t i = 0; i < spec.kernel[y].outputs.size(); ++i) {
        kernel[spec.kernel[y].outputs[i]][y] = std::ldexp(spec.kernel[y].weights[i], -52);
      }
    }
    const auto& forward = std::get<Matrix>(built.details.at("forward_channel"));
    EXPECT_LE(std::ranges::max(measure_chi2(joint, dense::product(forward, kernel)).divergences),
              epsilon * epsilon);
  }
}

TEST(Chi2Method, IsCertifiedAndLiesBetweenTheBounds) {
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 16; ++trial) {
    const Matrix joint = random_square(random);
    const Matrix target = random_channel(random, 2 + random() % 3, joint.size());
    const bool has_target = trial % 2 == 1;
    const Matrix used = has_target ? target : Matrix{};
    const double epsilon = chi2_spectrum(joint, used).largest_epsilon * (trial % 3 + 1) / 3;
    const Counts counts = counts_with_target(joint, target);
    Problem problem =
        problem_for("singular-vector", {"chi2", epsilon}, has_target ? Columns{"T"} : Columns{});
    const Design built = design(counts, problem);
    EXPECT_EQ(built.mechanism.spec().outputs.size(), 2U);
    EXPECT_NEAR(kept_nats(built), singular_vector_mechanism(joint, epsilon, used).information_nats,
                1e-7);

    problem.method = "optimal";
    const Design best = design(counts, problem, {.effort = 0.1});
    const auto rows = chi2_rows(counts, problem);
    EXPECT_GE(expect_rows_bracket(rows, best), 2U);
    EXPECT_GE(built.upper_bound_bits * kNatsPerBit, kept_nats(best) - 1e-12);
    if (joint.size() == 2) {
      EXPECT_EQ(built.status, Status::kOptimal);
      EXPECT_NEAR(*row_named(rows, "chi2-two-value-optimum").value * kNatsPerBit, kept_nats(best),
                  1e-7);
    }
  }
}

TEST(Chi2Method, SurvivesANearlySingularSourceAndABoundOfZero) {
  const Matrix joint{{1e8 + 1, 1e8}, {1e8, 1e8 + 1}};
  const double epsilon = chi2_spectrum(joint).largest_epsilon / 2;
  const Design built = design(counts_of(joint), problem_for("singular-vector", {"chi2", epsilon}));
  EXPECT_GT(kept_nats(built), 0.9 * singular_vector_mechanism(joint, epsilon).information_nats);
  EXPECT_NEAR(kept_nats(design(counts_of(joint), problem_for("singular-vector", {"chi2", 0}))), 0,
              1e-15);
}

TEST(Chi2Rows, KeepTheirOrderAndSayWhyTheyDoNotApply) {
  const Counts wide = counts_of({{5, 1, 3}, {1, 4, 3}});
  Problem problem = problem_for("optimal", {"chi2", 0.05});
  const auto square = chi2_rows(counts_of(example_1()), problem);
  const auto other = chi2_rows(wide, problem);
  EXPECT_TRUE(std::ranges::equal(square, other, {}, &PaperBound::name, &PaperBound::name));
  EXPECT_NE(row_named(other, "chi2-sigma").reason.find("square"), std::string::npos);
  EXPECT_EQ(expect_rows_bracket(other, design(wide, problem)), 1U);

  problem.access = Access::kObserved;
  const auto observed = chi2_rows(counts_of(example_1()), problem);
  EXPECT_TRUE(row_named(observed, "singular-vector-lower").about_optimum);
  EXPECT_FALSE(row_named(observed, "chi2-upper").about_optimum);
  EXPECT_EQ(row_named(observed, "chi2-sigma").value, row_named(square, "chi2-sigma").value);
}

TEST(Chi2Functions, NameTheAssumptionThatFails) {
  const Matrix joint = example_1();
  EXPECT_TRUE(fails_with<Unmet>(
      [] {
        chi2_spectrum({{1, 2, 3}, {3, 2, 1}});
      },
      {"square", "3 and 2"}));
  EXPECT_TRUE(fails_with<Unmet>([] { chi2_spectrum({{1, 2}, {2, 4}}); }, {"singular"}));
  EXPECT_TRUE(fails_with<Unmet>([] { chi2_spectrum({{1, 0}, {2, 0}}); }, {"positive probability"}));
  EXPECT_TRUE(fails_with<Unmet>([] { chi2_spectrum({{1.0}}); }, {"two secret values"}));
  EXPECT_TRUE(fails_with([] { chi2_spectrum({{1, 2}, {3}}); }, {"row 2"}));
  EXPECT_TRUE(fails_with([] { chi2_information({{1, -2}}); }, {"column 2", "-2"}));
  EXPECT_TRUE(fails_with([] { chi2_information({}); }, {"empty"}));
  EXPECT_TRUE(fails_with([&] { chi2_spectrum(joint, {{1, 0.5}}); }, {"target", "sums to 0.5"}));
  EXPECT_TRUE(fails_with<Unmet>([&] { singular_vector_mechanism(joint, 0.1); }, {"0.0780076"}));
  EXPECT_TRUE(fails_with([&] { singular_vector_mechanism(joint, -0.1); }, {"epsilon"}));
  EXPECT_TRUE(fails_with([&] { adversary_mechanism(joint, {{1, 1}}, 0.01); }, {"2 by 2"}));
  EXPECT_TRUE(fails_with([] { two_value_chi2_optimum({{1, 2, 3}}, 0.1); }, {"two useful"}));
  EXPECT_TRUE(fails_with([] { error_probability({{1, 2}}); }, {"square"}));
}

}  // namespace
}  // namespace leakbound
