// Expectation maximisation: share each output's rows among its inputs by Bayes' rule, and repeat.
// Alone it crawls when outputs say little, so every two steps are extrapolated as in SQUAREM
// (Varadhan and Roland, 2008), and the leap is kept only if the likelihood has not fallen.

#include <algorithm>
#include <cmath>
#include <utility>

#include "audit/estimate/block.h"

namespace leakbound {
namespace {

constexpr int kMostRounds = 2000;
/// Of the block's rows. The estimate's own error is far larger.
constexpr double kSettledShare = 1e-11;

std::vector<double> step(const Block& block, std::vector<double> rows) {
  std::vector<double> surprise = expected_outputs(block, rows);
  for (std::size_t u = 0; u < surprise.size(); ++u) {
    surprise[u] = surprise[u] > 0 ? static_cast<double>(block.released[u]) / surprise[u] : 0;
  }
  for (std::size_t x = 0; x < rows.size(); ++x) {
    rows[x] *= dot(block.channel[x], surprise);
  }
  return rows;
}

double log_likelihood(const Block& block, const std::vector<double>& rows) {
  const std::vector<double> expected = expected_outputs(block, rows);
  double sum = 0;
  for (std::size_t u = 0; u < expected.size(); ++u) {
    if (block.released[u] > 0) {
      sum += static_cast<double>(block.released[u]) * std::log(expected[u]);
    }
  }
  return sum;
}

}  // namespace

std::vector<double> expected_outputs(const Block& block, const std::vector<double>& rows) {
  std::vector<double> expected(block.released.size());
  for (std::size_t x = 0; x < rows.size(); ++x) {
    for (const auto& [u, chance] : block.channel[x]) {
      expected[u] += rows[x] * chance;
    }
  }
  return expected;
}

std::vector<double> likeliest_rows(const Block& block) {
  std::vector<double> rows = step(block, std::vector(block.channel.size(), 1.0));
  for (int round = 0; round < kMostRounds; ++round) {
    const std::vector<double> once = step(block, rows);
    std::vector<double> twice = step(block, once);
    double speed = 0;
    double bend = 0;
    for (std::size_t x = 0; x < rows.size(); ++x) {
      speed += std::pow(once[x] - rows[x], 2);
      bend += std::pow(twice[x] - 2 * once[x] + rows[x], 2);
    }
    if (std::sqrt(speed) <= kSettledShare * static_cast<double>(block.rows)) {
      return twice;
    }
    const double stride = bend > 0 ? std::clamp(std::sqrt(speed / bend), 1.0, 1e6) : 1;
    for (std::size_t x = 0; x < rows.size(); ++x) {
      const double leap = rows[x] + 2 * stride * (once[x] - rows[x]) +
                          stride * stride * (twice[x] - 2 * once[x] + rows[x]);
      // An input that reached zero could never leave it.
      rows[x] = std::max(leap, twice[x] / 10);
    }
    rows = step(block, std::move(rows));
    if (log_likelihood(block, rows) < log_likelihood(block, twice)) {
      rows = std::move(twice);
    }
  }
  return rows;
}

}  // namespace leakbound
