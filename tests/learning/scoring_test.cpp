#include "coding/scoring.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/mixing.h"
#include "learning/features.h"
#include "support/targets.h"

namespace leakbound {
namespace {

std::vector<std::uint8_t> random_bytes(std::size_t count, SearchRandom& random) {
  std::vector<std::uint8_t> bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random.next()); });
  return bytes;
}

Forest random_forest(std::size_t trees, SearchRandom& random) {
  Forest forest{.places = {{}, random_bytes(kFeatureCodes, random), {}},
                .trees = std::vector<Tree>(trees)};
  for (Tree& tree : forest.trees) {
    std::ranges::generate(tree.columns,
                          [&] { return static_cast<std::uint16_t>(random.below(3)); });
    std::ranges::copy(random_bytes(tree.thresholds.size(), random), tree.thresholds.begin());
    std::ranges::copy(random_bytes(tree.leaves.size(), random), tree.leaves.begin());
  }
  return forest;
}

TEST(Scores, AreTheSumsOfThePlainWalk) {
  with_each_target([] {
    SearchRandom random(1);
    for (const auto& [rows, trees] :
         {std::pair<std::size_t, std::size_t>(1, 0), {63, 5}, {257, 40}, {600, 3}}) {
      const Forest forest = random_forest(trees, random);
      const CodeColumns codes = {random_bytes(rows, random), random_bytes(rows, random),
                                 random_bytes(rows, random)};
      std::vector<std::int32_t> scores(rows, 7);
      add_scores(forest, codes, scores);
      for (std::size_t row = 0; row < rows; ++row) {
        int expected = 7;
        for (const Tree& tree : forest.trees) {
          expected += leaf_of(forest, tree, codes, row);
        }
        ASSERT_EQ(scores[row], expected);
      }
    }
  });
}

TEST(Scores, DoNotOverflowInTheLargestForest) {
  Tree highest;
  highest.leaves.fill(255);
  std::vector<std::int32_t> scores(2);
  add_scores({.places = {{}}, .trees = std::vector(Forest::kMostTrees, highest)}, {{0, 255}},
             scores);
  EXPECT_EQ(scores, std::vector(2, 127 * 256));
}

TEST(Codes, AreTheSameHoweverACellIsWritten) {
  const FeatureColumn column{"y", {"", "-99", "refused"}, QuantityFormat{"number"}, {0.5, 1000}};
  for (const auto& [cell, code] : std::map<std::string, int>{{"NA", 1},
                                                             {"", 1},
                                                             {"NaN", 1},
                                                             {"-99.0", 2},
                                                             {"REFUSED", 3},
                                                             {"-0", 4},
                                                             {"0.5", 5},
                                                             {"7e2", 5},
                                                             {"1,000", 6},
                                                             {"1000.0", 6},
                                                             {"new", 0},
                                                             {"inf", 0}}) {
    EXPECT_EQ(column.code_of(cell), code) << cell;
  }
}

TEST(QuantileEdges, DoNotSpendThePartsOnOneCommonValue) {
  Texts values;
  Codes codes;
  std::vector<std::optional<double>> amounts;
  for (std::uint32_t value = 0; value < 10; ++value) {
    values.add(std::to_string(value));
    amounts.emplace_back(value);
    for (int row = 0; row < (value == 0 ? 900 : 10); ++row) {
      codes.push_back(value);
    }
  }
  const HeldColumn column = make_column("y", values, codes);
  EXPECT_EQ(quantile_edges(column, amounts, 4), (std::vector<double>{1, 4, 7}));
  EXPECT_EQ(quantile_edges(column, amounts, 20).size(), 9U);
}

}  // namespace
}  // namespace leakbound
