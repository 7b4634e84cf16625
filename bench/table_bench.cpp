// Times counting and releasing on generated tables of 128 MiB, which the page cache holds.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "io/output_file.h"
#include "leakbound/release.h"
#include "release/draw/sampler.h"
#include "support/files.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

constexpr std::size_t kTableBytes = std::size_t{128} << 20U;

enum class Shape {
  kCensus,    ///< Nine columns of words, about 85 bytes a row.
  kQuoted,    ///< The same, with every cell in quotes.
  kBroken,    ///< The census, with a line break in a quoted cell of every row.
  kWide,      ///< 119 columns, nearly all of one digit.
  kWeighted,  ///< The census, with a survey weight in its second column.
};

std::string random_cell(Shape shape, std::size_t column, std::mt19937& random) {
  constexpr std::array<std::size_t, 9> kValues = {2, 70, 5, 7, 16, 40, 7, 14, 2};
  constexpr std::array<std::size_t, 9> kLongest = {6, 1, 10, 21, 12, 18, 16, 17, 5};
  if (shape == Shape::kWide && column > 0) {
    return std::to_string(random() % 9);
  }
  if (shape == Shape::kWeighted && column == 1) {
    return fmt::format("{}.{:04}", random() % 3, random() % 10'000);
  }
  const std::size_t value = random() % kValues[column];
  const std::string word =
      std::string(7 * (value + 1) % kLongest[column], 'x') + std::to_string(value);
  if (shape == Shape::kBroken && column == 3) {
    return '"' + word + "\n.\"";
  }
  return shape == Shape::kQuoted ? '"' + word + '"' : word;
}

std::string generate(Shape shape) {
  const std::size_t width = shape == Shape::kWide ? 119 : 9;
  const auto line = [&](const auto& cell) {
    std::string text;
    for (std::size_t column = 0; column < width; ++column) {
      text += cell(column) + (column + 1 < width ? "," : "\r\n");
    }
    return text;
  };
  std::mt19937 random(1);
  std::vector<std::string> rows(30'000);
  for (std::string& row : rows) {
    row = line([&](std::size_t column) { return random_cell(shape, column, random); });
  }
  std::string text = line([](std::size_t column) { return fmt::format("c{}", column); });
  while (text.size() < kTableBytes) {
    text += rows[random() % rows.size()];
  }
  return text;
}

const TempDir& folder() {
  static const TempDir dir;
  return dir;
}

Table table_of(Shape shape, std::int64_t threads) {
  static std::map<Shape, std::filesystem::path> paths;
  if (!paths.contains(shape)) {
    paths[shape] = folder().write(std::to_string(paths.size()), generate(shape));
  }
  return {.path = paths[shape],
          .weight = shape == Shape::kWeighted ? std::optional("c1") : std::nullopt,
          .threads = static_cast<unsigned>(threads)};
}

void report_bytes(benchmark::State& state) {
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(kTableBytes));
}

/// The floor: reading the file and doing nothing with it.
void read_only(benchmark::State& state) {
  const InputFile file(table_of(Shape::kCensus, 1).path);
  std::vector<char> chunk(ReadSettings{}.chunk_bytes);
  while (state.KeepRunning()) {
    for (std::uint64_t offset = 0; file.read_at(offset, chunk) > 0;) {
      offset += chunk.size();
    }
  }
  report_bytes(state);
}

/// Reads and finds the cells, and does nothing with them.
void scan_only(benchmark::State& state) {
  const Table table = table_of(Shape::kCensus, state.range(1));
  while (state.KeepRunning()) {
    const OpenTable file(table, {.vectorised = state.range(0) != 0});
    run_pass(file, file.find({"c0", "c7"}), {[](std::size_t /*worker*/, const Rows& /*rows*/) {}});
  }
  report_bytes(state);
}

void count_two_columns(benchmark::State& state, Shape shape) {
  const Table table = table_of(shape, state.range(1));
  while (state.KeepRunning()) {
    const OpenTable file(table, {.vectorised = state.range(0) != 0});
    benchmark::DoNotOptimize(Tally(file, {"c0", "c7"}).count_all());
  }
  report_bytes(state);
}

/// Includes unpacking into the temporary file.
void count_compressed(benchmark::State& state, const char* name) {
  OutputFile packed(folder() / name, Readers::kUsual, compression_of_name(name));
  packed.write(read_file(table_of(Shape::kCensus, 1).path));
  packed.commit();
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(count({.path = folder() / name, .threads = 1}, {"c0", "c7"}));
  }
  report_bytes(state);
}

/// Each value of c7 becomes one of three groups.
Mechanism noisy_mechanism(const Table& table) {
  const Counts counts = count(table, {"c0", "c7"});
  MechanismSpec spec;
  spec.secret = {"c0"};
  spec.useful = spec.reads = {"c7"};
  spec.criterion.epsilon = 1;
  spec.columns = {"group", "c7"};
  const Counts values = counts.select({"c7"});
  const auto size = static_cast<std::uint32_t>(values.size());
  constexpr std::uint64_t kThird = kKernelDenominator / 3;
  for (const auto& [cells, weight] : values) {
    const auto u = static_cast<std::uint32_t>(spec.outputs.size());
    spec.outputs.push_back({fmt::format("g{:02}", u), cells[0] + "|" + cells[0]});
    spec.kernel.push_back(
        {cells, {u, (u + 1) % size, (u + 2) % size}, {kThird, kThird, kThird + 1}});
  }
  return Mechanism::certify(counts, spec);
}

/// Includes the audit, and waiting for the output to reach the disk.
void release_table(benchmark::State& state) {
  const Table table = table_of(Shape::kCensus, state.range(0));
  const Mechanism mechanism = noisy_mechanism(table);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(release(table, mechanism, folder() / "released.csv"));
  }
  report_bytes(state);
}

void split_one_count(benchmark::State& state) {
  constexpr std::uint64_t kThird = kKernelDenominator / 3;
  RandomStream random(key_from_system(), 0);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(draw_multinomial(static_cast<std::uint64_t>(state.range(0)),
                                              {kThird, kThird, kThird + 1}, random));
  }
}

void on_the_clock(benchmark::internal::Benchmark* run) {
  run->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

void each_scanner(benchmark::internal::Benchmark* run) {
  run->ArgNames({"vector", "threads"})->ArgsProduct({{0, 1}, {1, 2}})->Apply(on_the_clock);
}

BENCHMARK(read_only)->Apply(on_the_clock);
BENCHMARK(scan_only)->Apply(each_scanner);
BENCHMARK_CAPTURE(count_two_columns, census, Shape::kCensus)->Apply(each_scanner);
BENCHMARK_CAPTURE(count_two_columns, quoted, Shape::kQuoted)->Apply(each_scanner);
BENCHMARK_CAPTURE(count_two_columns, broken, Shape::kBroken)->Apply(each_scanner);
BENCHMARK_CAPTURE(count_two_columns, wide, Shape::kWide)->Apply(each_scanner);
BENCHMARK_CAPTURE(count_two_columns, weighted, Shape::kWeighted)->Apply(each_scanner);
BENCHMARK_CAPTURE(count_compressed, gzip, "t.gz")->Apply(on_the_clock);
BENCHMARK_CAPTURE(count_compressed, zstd, "t.zst")->Apply(on_the_clock);
BENCHMARK(release_table)->ArgName("threads")->Arg(1)->Arg(2)->Apply(on_the_clock);
BENCHMARK(split_one_count)
    ->Arg(1'000)
    ->Arg(1'000'000)
    ->Arg(1'000'000'000'000)
    ->Arg(1'000'000'000'000'000'000)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace leakbound
