#include "release/draw/exact_draw.h"

#include <gtest/gtest.h>

#include <array>
#include <map>

#include "sampling/release_fixture.h"

namespace leakbound {
namespace {

/// The 16 people of the design's table, as their secret and their value.
constexpr std::array<std::string_view, 16> kPeople = {
    "fa", "fa", "fa", "fa", "fa", "fb", "fb", "fc", "ma", "mb", "mb", "mb", "mc", "mc", "mc", "mc"};

/// From each value to each. It keeps the 6 a, 5 b and 5 c, but 2^-52 does not divide its chances.
constexpr std::array<std::array<double, 3>, 3> kChances = {
    {{0.75, 0.25, 0}, {0.3, 0.35, 0.35}, {0, 0.35, 0.65}}};

Mechanism keeping_mechanism() {
  MechanismSpec spec;
  spec.secret = {"s"};
  spec.useful = spec.reads = spec.columns = {"y"};
  spec.criterion.epsilon = 1;
  spec.outputs = {{"a"}, {"b"}, {"c"}};
  for (std::size_t value = 0; value < 3; ++value) {
    KernelRow& row = spec.kernel.emplace_back(
        KernelRow{.input = spec.outputs[value], .outputs = {}, .weights = {}});
    std::uint64_t left = kKernelDenominator;
    for (std::uint32_t output = 0; output < 3; ++output) {
      if (kChances[value][output] > 0) {
        row.outputs.push_back(output);
        left -= row.weights.emplace_back(kChances[value][output] * kKernelDenominator);
      }
    }
    row.weights.back() += left;
  }
  Counts counts({"s", "y"});
  for (const std::string_view person : kPeople) {
    counts.add({std::string(1, person[0]), std::string(1, person[1])});
  }
  return Mechanism::certify(counts, spec);
}

/// Each person's output, from 0 to 2.
using Outputs = std::vector<std::size_t>;

/// The releases of 3,000 seeds.
std::vector<Outputs> many_releases(DrawMethod method) {
  const Mechanism mechanism = keeping_mechanism();
  const Routes routes(mechanism, Unseen::kStop);
  const Router router(routes, {"y", "s"});
  std::vector<Outputs> releases;
  for (unsigned number = 0; number < 3000; ++number) {
    const RandomKey seed{
        {static_cast<unsigned char>(number), static_cast<unsigned char>(number / 256)}};
    ExactDraw exact(router, seed);
    RandomStream random(seed, 0);
    Outputs& outputs = releases.emplace_back();
    for (const std::string_view person : kPeople) {
      const Cells cells = {std::string(1, person[1]), std::string(1, person[0])};
      const Route& route = routes.all()[router.kind_of(cells).route];
      const Sampler sampler({.input = {}, .outputs = route.lines, .weights = route.weights});
      const std::size_t line = method == DrawMethod::kExact
                                   ? route.lines[exact.deal(exact.cohort_of(cells))]
                                   : sampler.draw(random.next());
      outputs.push_back(routes.lines()[line].output);
    }
  }
  return releases;
}

const std::vector<Outputs>& exact_releases() {
  static const std::vector<Outputs> releases = many_releases(DrawMethod::kExact);
  return releases;
}

/// The rows of each output, or only those of one secret.
std::array<double, 3> sizes_of(const Outputs& outputs, std::string_view secret = "") {
  std::array<double, 3> sizes{};
  for (std::size_t person = 0; person < kPeople.size(); ++person) {
    sizes[outputs[person]] += kPeople[person].starts_with(secret) ? 1 : 0;
  }
  return sizes;
}

/// The expected rows of each output among the 5 a, 2 b and 1 c that have the secret f.
constexpr std::array<double, 3> kExpectedWithF = {4.35, 2.3, 1.35};

TEST(ExactDraw, GivesEveryPersonTheChancesOfTheKernel) {
  for (std::size_t person = 0; person < kPeople.size(); ++person) {
    std::vector<double> seen(3);
    for (const Outputs& outputs : exact_releases()) {
      ++seen[outputs[person]];
    }
    const auto& chances = kChances[kPeople[person][1] - 'a'];
    EXPECT_TRUE(follows(seen, {chances.begin(), chances.end()})) << person;
  }
}

TEST(ExactDraw, KeepsTheTrueCountsAndEachSecretsToWithinOnePerson) {
  for (const Outputs& outputs : exact_releases()) {
    ASSERT_EQ(sizes_of(outputs), (std::array<double, 3>{6, 5, 5}));
    for (std::size_t output = 0; output < 3; ++output) {
      ASSERT_LT(std::abs(sizes_of(outputs, "f")[output] - kExpectedWithF[output]), 1);
    }
  }
}

/// A reader learns from many releases what share of the rows with output a have the secret f, for
/// each set of sizes that recurs. This is the furthest that gets from the certified share.
double gain_from_sizes(const std::vector<Outputs>& releases) {
  std::map<std::array<double, 3>, std::vector<double>> shares;
  for (const Outputs& outputs : releases) {
    const auto sizes = sizes_of(outputs);
    shares[sizes].push_back(sizes_of(outputs, "f")[0] / std::max(1.0, sizes[0]));
  }
  double gain = 0;
  for (const auto& [sizes, seen] : shares) {
    if (seen.size() >= 50) {
      const double mean = std::reduce(seen.begin(), seen.end()) / static_cast<double>(seen.size());
      gain = std::max(gain, std::abs(mean - kExpectedWithF[0] / 6));
    }
  }
  return gain;
}

TEST(ExactDraw, LeavesAReaderOfTheSizesNothing) {
  // The share has a standard deviation of 0.08 in one exact release, so 0.0015 in their mean.
  EXPECT_LT(gain_from_sizes(exact_releases()), 0.0075);
  EXPECT_GT(gain_from_sizes(many_releases(DrawMethod::kIndependent)), 0.03);
}

TEST(ExactDraw, ClaimsFixedSizesOnlyWhenTheExpectedOnesAreWhole) {
  const auto has_fixed_sizes = [](const Mechanism& mechanism) {
    const Routes routes(mechanism, Unseen::kStop);
    const Router router(routes, {"y", "s"});
    return ExactDraw(router, test_key()).has_fixed_sizes();
  };
  EXPECT_TRUE(has_fixed_sizes(keeping_mechanism()));
  MechanismSpec noisy = noisy_spec();
  noisy.criterion.epsilon = 2;
  noisy.kernel.push_back({{"c"}, {1}, {kKernelDenominator}});
  EXPECT_FALSE(has_fixed_sizes(Mechanism::certify(keeping_mechanism().counts(), noisy)));
}

}  // namespace
}  // namespace leakbound
