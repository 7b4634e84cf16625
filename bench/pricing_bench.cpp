// Times the scoring of a vertex's neighbours, with vector instructions and without.

#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "solver/polytope/kernels.h"

namespace leakbound {
namespace {

void score(benchmark::State& state, decltype(score_neighbours)* kernel) {
  constexpr std::size_t kInputs = 256;
  const auto secrets = static_cast<std::size_t>(state.range(0));
  std::mt19937 random(1);
  std::uniform_real_distribution<double> entry(-1, 1);
  std::vector<std::vector<double>> entries(secrets, std::vector<double>(kInputs));
  std::vector<BasicRow> rows;
  for (auto& row : entries) {
    for (double& value : row) {
      value = entry(random);
    }
    const double share = 1 / static_cast<double>(secrets);
    rows.push_back({row.data(), share, share, 1, entry(random), 1});
  }
  const std::vector<double> ones(kInputs, 1);
  std::vector<double> scores(kInputs);
  for ([[maybe_unused]] auto iteration : state) {
    kernel(rows, {kInputs, ones.data(), ones.data(), ones.data(), ones.data()}, scores.data());
    benchmark::DoNotOptimize(scores.data());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<benchmark::IterationCount>(kInputs));
}

BENCHMARK_CAPTURE(score, vector, score_neighbours)->ArgName("secrets")->Arg(10);
BENCHMARK_CAPTURE(score, plain, score_neighbours_plain)->ArgName("secrets")->Arg(10);

}  // namespace
}  // namespace leakbound
