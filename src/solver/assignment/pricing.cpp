#include "solver/assignment/pricing.h"

#include <algorithm>
#include <array>

namespace leakbound {
namespace {

constexpr std::size_t kMostHands = 8;

// Where an input starts to look among the outputs. Many moves tie, and scattering the ties keeps
// all inputs from choosing the same output.
std::size_t first_output(std::size_t input, std::size_t round, std::size_t outputs) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return (((input + 1) * (2 * round + 1) * kGoldenRatio) >> 32U) % outputs;
}

// Keeps several minima, so that the comparisons need not wait for each other.
double least_of(std::span<const double> values) {
  std::array least{kForbidden, kForbidden, kForbidden, kForbidden};
  std::size_t i = 0;
  for (; i + least.size() <= values.size(); i += least.size()) {
    for (std::size_t lane = 0; lane < least.size(); ++lane) {
      least[lane] = std::min(least[lane], values[i + lane]);
    }
  }
  for (; i < values.size(); ++i) {
    least[0] = std::min(least[0], values[i]);
  }
  return *std::min_element(least.begin(), least.end());
}

// The first position from `start` on, going round, whose value is at most `limit`. There is one.
std::uint32_t next_at_most(std::span<const double> values, std::size_t start, double limit) {
  while (values[start] > limit) {
    start = start + 1 == values.size() ? 0 : start + 1;
  }
  return static_cast<std::uint32_t>(start);
}

void fill_net_costs(const Source& source, const MoveCosts& costs, const Multipliers& multipliers,
                    std::uint32_t x, std::vector<double>& net) {
  costs.fill(x, net);
  for (std::size_t v = 0; v < net.size(); ++v) {
    net[v] += multipliers.offsets[v];
  }
  for (const auto [s, lift] : source.lifts[x]) {
    const auto& links = multipliers.links[s];
    for (std::size_t v = 0; v < net.size(); ++v) {
      net[v] -= links[v] * lift;
    }
  }
}

struct Bid {
  double gain = 0;
  std::uint32_t input = 0;
};

}  // namespace

PricedMoves price_moves(const Source& source, const MoveCosts& costs,
                        const Multipliers& multipliers, const KnownMoves& known,
                        std::size_t round) {
  const std::size_t outputs = costs.outputs();
  PricedMoves priced;
  std::vector<double> net(outputs);
  // An output needs about one input for each secret value. So the inputs are dealt into that many
  // hands, and each output is offered the best of each hand.
  const std::size_t hands = std::min(source.secrets(), kMostHands);
  std::vector<Bid> offers(hands * outputs);
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    fill_net_costs(source, costs, multipliers, x, net);
    double least_known = kForbidden;
    for (const std::uint32_t v : known[x]) {
      least_known = std::min(least_known, net[v]);
      net[v] = kForbidden;
    }
    const double least = least_of(net);
    priced.least.push_back(std::min(least, least_known));
    const double threshold = multipliers.thresholds[x];
    if (!(least < threshold)) {
      continue;
    }
    // The best output draws too many inputs, so each also takes one that is half as good.
    const std::size_t start = first_output(x, round, outputs);
    priced.improving.push_back({x, next_at_most(net, start, least)});
    priced.improving.push_back({x, next_at_most(net, start, least + (threshold - least) / 2)});
    const auto hand = std::span(offers).subspan(first_output(x, round, hands) * outputs, outputs);
    for (std::size_t v = 0; v < outputs; ++v) {
      if (threshold - net[v] > hand[v].gain) {
        hand[v] = {threshold - net[v], x};
      }
    }
  }
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (offers[i].gain > 0) {
      priced.improving.push_back({offers[i].input, static_cast<std::uint32_t>(i % outputs)});
    }
  }
  return priced;
}

double pricing_work(const Source& source, std::size_t outputs) {
  double passes = 0;
  for (const auto& lifts : source.lifts) {
    passes += 6 + static_cast<double>(lifts.size());
  }
  return passes * (10 + 0.4 * static_cast<double>(outputs));
}

std::vector<Move> cheapest_moves(const Source& source, const MoveCosts& costs, std::size_t count) {
  std::vector<Move> moves;
  std::vector<double> row(costs.outputs());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    costs.fill(x, row);
    for (std::size_t taken = 0; taken < count; ++taken) {
      const double least = least_of(row);
      if (least == kForbidden) {
        break;
      }
      moves.push_back({x, next_at_most(row, first_output(x, taken, row.size()), least)});
      row[moves.back().output] = kForbidden;
    }
  }
  return moves;
}

double expected_cost(const MoveCosts& costs, const Mixture& mixture) {
  double total = 0;
  for (std::uint32_t v = 0; v < mixture.size(); ++v) {
    for (const auto& [x, mass] : mixture[v]) {
      total += mass * costs.of({x, v});
    }
  }
  return total;
}

}  // namespace leakbound
