// Times the scoring of a vertex's neighbours, with vector instructions and without.

#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "solver/polytope/kernels.h"

namespace leakbound {
namespace {

void score(benchmark::State& state, decltype(score_neighbours)* kernel) {
  const auto secrets = static_cast<std::size_t>(state.range(0));
  const std::size_t inputs = padded(static_cast<std::size_t>(state.range(1)));
  std::mt19937 random(1);
  std::uniform_real_distribution<double> entry(-1, 1);
  std::vector<std::vector<double>> entries(secrets, std::vector<double>(inputs));
  std::vector<BasicRow> rows;
  for (auto& row : entries) {
    for (double& value : row) {
      value = entry(random);
    }
    const double share = 1 / static_cast<double>(secrets);
    rows.push_back({row.data(), share, share, 1, entry(random), 1});
  }
  const std::vector<double> ones(inputs, 1);
  std::vector<double> scores(inputs);
  for ([[maybe_unused]] auto iteration : state) {
    kernel(rows, {inputs, ones.data(), ones.data(), ones.data(), ones.data()}, scores.data());
    benchmark::DoNotOptimize(scores.data());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<benchmark::IterationCount>(inputs));
}

void at_each_size(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"secrets", "inputs"});
  benchmark->Args({3, 16})->Args({7, 16})->Args({10, 256})->Args({10, 4096})->Args({100, 1024});
}

BENCHMARK_CAPTURE(score, vector, score_neighbours)->Apply(at_each_size);
BENCHMARK_CAPTURE(score, plain, score_neighbours_plain)->Apply(at_each_size);

}  // namespace
}  // namespace leakbound
