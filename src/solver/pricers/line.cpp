#include "solver/pricers/line.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/core/corners.h"

namespace leakbound {
namespace {

// Extended precision keeps the error of a long chain of subtractions below that of a double.
struct Lever {
  std::uint32_t input;
  long double distance;
  long double moment;
  long double left = moment;
};

long double total_moment(const std::vector<Lever>& levers) {
  return std::accumulate(levers.begin(), levers.end(), 0.0L,
                         [](long double all, const Lever& lever) { return all + lever.moment; });
}

// Pairs off equal moments from the two sides, in order.
void balance_levers(std::vector<Lever>& below, std::vector<Lever>& above, Mixture& mixture) {
  auto low = below.begin();
  auto high = above.begin();
  while (low != below.end() || high != above.end()) {
    // Whichever side ends last draws on the other's last input, for no more than rounding error.
    Lever& a = low != below.end() ? *low : below.back();
    Lever& b = high != above.end() ? *high : above.back();
    const long double taken =
        std::min(low != below.end() ? a.left : HUGE_VALL, high != above.end() ? b.left : HUGE_VALL);
    mixture.push_back(compacted({{a.input, static_cast<double>(taken / a.distance)},
                                 {b.input, static_cast<double>(taken / b.distance)}}));
    a.left -= taken;
    b.left -= taken;
    low += static_cast<int>(low != below.end() && a.left <= 1e-13 * a.moment);
    high += static_cast<int>(high != above.end() && b.left <= 1e-13 * b.moment);
  }
}

}  // namespace

Line::Line(const Source& source) : rare(rarer_of_two(source.secret_prior)), order(source.inputs()) {
  for (const Sparse& lifts : source.lifts) {
    const Entry& entry = rare == 0 ? lifts.front() : lifts.back();
    position.push_back(entry.index == rare ? entry.value : 0);
  }
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return position[a] < position[b]; });
}

Mixture match_pairs(const Line& line, const Sparse& part) {
  long double mass = 0;
  long double moment = 0;
  for (const auto& [x, share] : part) {
    mass += share;
    moment += static_cast<long double>(share) * line.position[x];
  }
  const long double centre = moment / mass;
  Mixture mixture;
  std::vector<Lever> below;
  std::vector<Lever> above;
  for (const auto& [x, share] : part) {
    const long double distance = std::abs(line.position[x] - centre);
    if (distance <= 1e-15 * centre) {
      mixture.push_back({{x, share}});
    } else {
      (line.position[x] < centre ? below : above).push_back({x, distance, share * distance});
    }
  }
  if (below.empty() || above.empty()) {
    return below.empty() && above.empty() ? mixture : Mixture{part};
  }
  const auto nearer = [](const Lever& a, const Lever& b) { return a.distance < b.distance; };
  std::stable_sort(below.begin(), below.end(), nearer);
  std::stable_sort(above.rbegin(), above.rend(), nearer);
  // The two sides balance but for rounding, which this spreads evenly.
  const long double ratio = total_moment(below) / total_moment(above);
  for (Lever& lever : above) {
    lever = {lever.input, lever.distance * ratio, lever.moment * ratio};
  }
  balance_levers(below, above, mixture);
  return mixture;
}

}  // namespace leakbound
