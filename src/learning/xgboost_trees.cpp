#include "learning/xgboost_trees.h"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "leakbound/error.h"

namespace leakbound {
namespace {

void check_xgboost(int status) {
  if (status != 0) {
    const std::string_view cause = XGBGetLastError();
    throw Error(fmt::format("XGBoost failed: {}", cause.substr(0, cause.find('\n'))));
  }
}

using XgboostHandle = std::unique_ptr<void, int (*)(void*)>;

/// XGBoost's tree may end early on any path. It is filled out with nodes that change nothing.
Tree plain_tree(const nlohmann::json& given) {
  const auto left = given.at("left_children").get<std::vector<int>>();
  const auto right = given.at("right_children").get<std::vector<int>>();
  const auto columns = given.at("split_indices").get<std::vector<std::uint16_t>>();
  // A row goes left when it is below the condition. For a leaf, the condition is its value.
  const auto conditions = given.at("split_conditions").get<std::vector<double>>();
  Tree tree;
  std::array<int, 2 * Tree::kNodes + 1> theirs{};
  for (std::size_t node = 0; node < Tree::kNodes; ++node) {
    const int own = theirs[node];
    const bool is_leaf = left.at(own) < 0;
    const double threshold = is_leaf ? 0 : std::ceil(conditions[own]) - 1;
    tree.columns[node] = is_leaf ? 0 : columns[own];
    tree.thresholds[node] = static_cast<std::uint8_t>(std::clamp(threshold, 0.0, 255.0));
    theirs[2 * node + 2] = is_leaf ? own : right[own];
    theirs[2 * node + 1] = is_leaf || threshold < 0 ? theirs[2 * node + 2] : left[own];
  }
  for (std::size_t leaf = 0; leaf < tree.leaves.size(); ++leaf) {
    const double value = std::round(conditions.at(theirs[Tree::kNodes + leaf]) * kScoreUnit);
    tree.leaves[leaf] = static_cast<std::uint8_t>(std::clamp(Tree::kZeroLeaf + value, 0.0, 255.0));
  }
  return tree;
}

}  // namespace

std::vector<Tree> train_trees(const TrainingRows& rows, std::size_t trees, double rate,
                              const std::function<bool()>& goes_on) {
  DMatrixHandle data = nullptr;
  check_xgboost(XGDMatrixCreateFromMat_omp(rows.places.data(), rows.labels.size(), rows.columns,
                                           NAN, &data, 1));
  const XgboostHandle owned_data(data, XGDMatrixFree);
  check_xgboost(XGDMatrixSetFloatInfo(data, "label", rows.labels.data(), rows.labels.size()));
  BoosterHandle booster = nullptr;
  check_xgboost(XGBoosterCreate(&data, 1, &booster));
  const XgboostHandle owned_booster(booster, XGBoosterFree);
  const std::vector<std::pair<const char*, std::string>> settings = {
      {"verbosity", "0"},
      {"nthread", "1"},
      {"tree_method", "hist"},
      {"max_bin", "256"},
      {"objective", rows.is_chance ? "binary:logistic" : "reg:squarederror"},
      {"base_score", fmt::format("{}", rows.base)},
      {"max_depth", std::to_string(Tree::kDepth)},
      {"eta", fmt::format("{}", rate)},
      {"lambda", "5"},
      {"min_child_weight", rows.is_chance ? "1" : "10"},
      // So that each leaf fits its byte.
      {"max_delta_step", fmt::format("{}", 0.99 / rate)}};
  for (const auto& [name, value] : settings) {
    check_xgboost(XGBoosterSetParam(booster, name, value.c_str()));
  }
  for (std::size_t tree = 0; tree < trees && (tree == 0 || goes_on()); ++tree) {
    check_xgboost(XGBoosterUpdateOneIter(booster, static_cast<int>(tree), data));
  }
  bst_ulong size = 0;
  const char* text = nullptr;
  check_xgboost(XGBoosterSaveModelToBuffer(booster, R"({"format": "json"})", &size, &text));
  const auto model = nlohmann::json::parse(text, text + size);
  std::vector<Tree> plain;
  for (const nlohmann::json& tree :
       model.at("learner").at("gradient_booster").at("model").at("trees")) {
    plain.push_back(plain_tree(tree));
  }
  return plain;
}

}  // namespace leakbound
