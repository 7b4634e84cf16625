#include <fmt/core.h>

#include <array>
#include <limits>
#include <random>
#include <utility>

#include "design/papers/figures.h"
#include "leakbound/watchdog.h"

namespace leakbound {
namespace {

// The paper gives only the shape of its random source. The standard fixes this generator's output,
// though not that of its distributions.
Matrix random_source() {
  std::mt19937_64 random(1);
  Matrix joint(20, std::vector<double>(30));
  for (auto& row : joint) {
    for (double& entry : row) {
      entry = static_cast<double>(random() >> 11U);
    }
  }
  return joint;
}

}  // namespace

std::vector<Figure> watchdog_figures() {
  constexpr std::array kOrders{1.5, 2.0, 10.0, 100.0, std::numeric_limits<double>::infinity()};
  Figure figure{"alpha-watchdog-figure-1",
                "Sibson and maximum Sibson information against NMIL, for a random source of 20 "
                "secret and 30 useful values",
                {"nmil", "merged_values"}};
  for (const double alpha : kOrders) {
    figure.columns.push_back(fmt::format("sibson_alpha_{}_nats", alpha));
    figure.columns.push_back(fmt::format("max_sibson_alpha_{}_nats", alpha));
  }
  // Each order ranks the values in its own way, and so has its own points on the horizontal axis.
  const Matrix joint = random_source();
  for (std::size_t curve = 0; curve < kOrders.size(); ++curve) {
    for (const WatchdogStep& step : watchdog_sweep(joint, kOrders[curve])) {
      auto& row = figure.rows.emplace_back(figure.columns.size());
      row[0] = step.nmil;
      row[1] = static_cast<double>(step.merged_values);
      row[2 + 2 * curve] = step.sibson_nats;
      row[3 + 2 * curve] = step.max_sibson_nats;
    }
  }
  return {std::move(figure)};
}

}  // namespace leakbound
