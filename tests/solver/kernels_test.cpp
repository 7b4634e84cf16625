#include "solver/polytope/kernels.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>
#include <vector>

#include "solver/tables.h"

namespace leakbound {
namespace {

template <typename Check>
void on_every_instruction_set(const Check& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

void compare_scores(int seed) {
  constexpr std::size_t kCount = 3 * kRowPadding;
  std::mt19937_64 random(seed);
  // Many values are exactly zero, as in a degenerate tableau.
  const auto draw = [&] {
    return random() % 4 == 0 ? 0 : static_cast<double>(random() % 1000) / 999;
  };
  const auto vector = [&](double shift) {
    std::vector<double> values(kCount);
    for (double& value : values) {
      value = draw() - shift * draw();
    }
    return values;
  };
  std::vector<std::vector<double>> entries(1 + random() % 8);
  std::vector<BasicRow> rows;
  for (auto& row : entries) {
    row = vector(1);
    const double value = draw();
    rows.push_back({row.data(), value, value, draw(), draw() - 0.5, draw()});
  }
  std::vector<double> direction(kCount);
  std::vector<double> entropy_scale(kCount);
  for (std::size_t j = 0; j < kCount; ++j) {
    direction[j] = static_cast<double>(random() % 3) - 1;
    entropy_scale[j] = direction[j] > 0 ? draw() : 0;
  }
  const std::vector<double> range = vector(0);
  const std::vector<double> cost = vector(1);
  const Entering entering{kCount, direction.data(), range.data(), cost.data(),
                          entropy_scale.data()};
  std::vector<double> plain(kCount);
  std::vector<double> vectorised(kCount);
  score_neighbours_plain(rows, entering, plain.data());
  score_neighbours(rows, entering, vectorised.data());
  for (std::size_t j = 0; j < kCount; ++j) {
    EXPECT_NEAR(vectorised[j], plain[j], 1e-12) << "seed " << seed;
  }
}

TEST(Kernels, VectorScoresEqualThePlainOnes) {
  on_every_instruction_set([] {
    for (int seed = 0; seed < 100; ++seed) {
      compare_scores(seed);
    }
  });
}

TEST(Kernels, EveryInstructionSetProvesTheSameOptimum) {
  std::mt19937_64 random(1);
  const Counts counts = random_table({.secrets = 5, .useful = 12}, random);
  const double expected = bits(design(counts, problem_of("lift", 0.2)));
  on_every_instruction_set([&] {
    const Design found = design(counts, problem_of("lift", 0.2));
    EXPECT_EQ(found.status, Status::kOptimal);
    EXPECT_NEAR(bits(found), expected, kOptimalGap);
  });
}

}  // namespace
}  // namespace leakbound
