#include "learning/ladder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/mixing.h"

namespace leakbound {
namespace {

constexpr std::array<std::size_t, 6> kOutputChoices = {2, 3, 4, 6, 8, kMostLearnedOutputs};
/// How much of the safest kernel the lowest rungs have. The rest is a constant output.
constexpr std::array kBlendShares = {0.02, 0.05, 0.1, 0.15, 0.2, 0.3,  0.4,  0.5,
                                     0.6,  0.7,  0.8, 0.85, 0.9, 0.93, 0.96, 0.98};
constexpr int kStepsBetweenKernels = 4;
constexpr std::size_t kSimulatedTests = 24;
/// More outputs fit the noise of the rows better, so they must keep this share more to be chosen.
constexpr double kLeastGain = 0.005;

/// As the mechanism's whole weights will have it.
Matrix blended(Matrix kernel, const Matrix& other, double share_of_other) {
  constexpr double kDust = 1e-9;
  for (std::size_t input = 0; input < kernel.size(); ++input) {
    std::vector<double>& row = kernel[input];
    std::ranges::transform(row, other[input], row.begin(), [&](double own, double theirs) {
      const double chance = std::lerp(own, theirs, share_of_other);
      return chance < kDust ? 0 : std::floor(chance * kKernelDenominator) / kKernelDenominator;
    });
    double& greatest = *std::ranges::max_element(row);
    greatest = 0;
    greatest = 1 - std::reduce(row.begin(), row.end());
  }
  return kernel;
}

Ladder ladder_through(const std::vector<Matrix>& kernels, const CellTable& table) {
  Ladder ladder{{Matrix(table.inputs(), {1.0})}};
  if (kernels.empty()) {
    return ladder;
  }
  const std::size_t outputs = kernels.front().front().size();
  const Matrix constant(table.inputs(),
                        std::vector<double>(outputs, 1 / static_cast<double>(outputs)));
  for (const double share : kBlendShares) {
    ladder.rungs.push_back(blended(constant, kernels.front(), share));
  }
  ladder.blends = ladder.rungs.size();
  ladder.rungs.push_back(blended(constant, kernels.front(), 1));
  for (std::size_t next = 1; next < kernels.size(); ++next) {
    for (int step = 1; step <= kStepsBetweenKernels; ++step) {
      ladder.rungs.push_back(blended(kernels[next - 1], kernels[next],
                                     static_cast<double>(step) / kStepsBetweenKernels));
    }
  }
  return ladder;
}

/// Held-out rows as they might turn out. They differ from the rows to design on by the noise of
/// both.
Matrix simulated_rows(const CellTable& table, const TestedBound& bound, SearchRandom& random) {
  Matrix rows = table.cell_chances();
  for (std::size_t s = 0; s < rows.size(); ++s) {
    const auto size = static_cast<double>(bound.sizes[s]);
    const double noise =
        1 / (size + 1) +
        1 / (std::reduce(table.by_cohort[s].begin(), table.by_cohort[s].end()) + 1);
    for (double& chance : rows[s]) {
      // Nearly normal, with a variance of 1.
      const double deviation = 2 * (random.uniform() + random.uniform() + random.uniform() - 1.5);
      chance = std::max(chance + deviation * std::sqrt(chance * noise), 1e-12);
    }
    const double sum = std::reduce(rows[s].begin(), rows[s].end());
    std::ranges::transform(rows[s], rows[s].begin(),
                           [&](double chance) { return chance * size / sum; });
  }
  return rows;
}

void simulate_tests(const CellTable& table, const TestedBound& bound, Ladder& ladder) {
  const GivenTest test = bound.test();
  std::vector<double> bits(ladder.rungs.size());
  std::ranges::transform(ladder.rungs, bits.begin(),
                         [&](const Matrix& rung) { return table.bits_kept(rung); });
  SearchRandom random(0);
  for (std::size_t trial = 0; trial < kSimulatedTests; ++trial) {
    const Matrix rows = simulated_rows(table, bound, random);
    // A bolder rung seldom passes after a safer one has failed, so an estimate may halve the
    // ladder.
    const auto failing = std::partition_point(
        ladder.rungs.begin() + 1, ladder.rungs.end(),
        [&](const Matrix& rung) { return test.passes(table.under(rung, rows)); });
    ladder.expected_bits +=
        bits[static_cast<std::size_t>(failing - ladder.rungs.begin() - 1)] / kSimulatedTests;
  }
  ladder.typical = static_cast<std::size_t>(
      std::ranges::min_element(bits, {},
                               [&](double kept) { return std::abs(kept - ladder.expected_bits); }) -
      bits.begin());
}

}  // namespace

Ladder best_ladder(const CellTable& table, const TestedBound& bound, std::size_t most_outputs,
                   Control& control) {
  Ladder best = ladder_through({}, table);
  std::size_t tried = 1;
  int misses = 0;
  for (const std::size_t choice : kOutputChoices) {
    const std::size_t outputs = std::min({choice, most_outputs, table.cells});
    if (outputs == tried || misses == 2 || control.should_stop()) {
      break;
    }
    control.report("designing the kernel", static_cast<double>(tried) / kMostLearnedOutputs);
    tried = outputs;
    Ladder ladder = ladder_through(bolder_kernels(table, bound, outputs, control), table);
    simulate_tests(table, bound, ladder);
    if (ladder.expected_bits > best.expected_bits * (1 + kLeastGain)) {
      best = std::move(ladder);
      misses = 0;
    } else {
      ++misses;
    }
  }
  return best;
}

std::size_t climb(const Ladder& ladder, const CellTable& table, const GivenTest& test,
                  const Matrix& rows) {
  std::size_t rung = 0;
  while (rung + 1 < ladder.rungs.size() && test.passes(table.under(ladder.rungs[rung + 1], rows))) {
    ++rung;
  }
  return rung;
}

}  // namespace leakbound
