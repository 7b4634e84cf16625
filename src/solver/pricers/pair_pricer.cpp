#include "solver/pricers/pair_pricer.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"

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

// An input on one side of a corner. A pair lies at the corner when each has its `mass`, which is 1
// over its distance from there.
struct Arm {
  std::uint32_t input;
  double mass;
  double price;
};

struct PricedPair {
  double reduced_cost = 0;
  Entry own;
  Entry partner;
};

// The inputs below a corner and those above it, each by increasing position.
std::pair<std::vector<Arm>, std::vector<Arm>> arms_at(const Line& line, const Corner& corner,
                                                      const Prices& prices) {
  std::pair<std::vector<Arm>, std::vector<Arm>> sides;
  for (const std::uint32_t x : line.order) {
    const double offset = line.position[x] - corner.lifts[line.rare];
    const double price = prices.inputs[x] - prices.leakage * corner.divergence;
    if (offset != 0) {
      (offset < 0 ? sides.first : sides.second).push_back({x, 1 / std::abs(offset), price});
    }
  }
  return sides;
}

double mixed_entropy(const Sparse& a, double a_share, const Sparse& b, double b_share) {
  double nats = 0;
  auto i = a.begin();
  auto j = b.begin();
  while (i != a.end() || j != b.end()) {
    const bool from_a = j == b.end() || (i != a.end() && i->index <= j->index);
    const bool from_b = i == a.end() || (j != b.end() && j->index <= i->index);
    nats += entropy_term((from_a ? a_share * i++->value : 0) + (from_b ? b_share * j++->value : 0));
  }
  return nats;
}

// Finds each input's best partner across one corner.
class CornerSearch {
 public:
  explicit CornerSearch(const Source& source) : best(source.inputs()), source_(source) {}

  void run(const std::vector<Arm>& below, const std::vector<Arm>& above, Budget& budget) {
    if (below.empty() || above.empty()) {
      return;
    }
    if (!source_.has_target()) {
      divide({below, above}, 0, below.size(), 0, above.size());
      budget.spend(30 * static_cast<double>(below.size() + above.size()) *
                   std::log2(2 + static_cast<double>(below.size())));
      return;
    }
    for (const Arm& a : below) {
      for (const Arm& b : above) {
        const double total = a.mass + b.mass;
        const double nats = mixed_entropy(source_.targets[a.input], a.mass / total,
                                          source_.targets[b.input], b.mass / total);
        floor = std::min(floor, note(a, b, nats - (a.mass * a.price + b.mass * b.price) / total));
      }
      budget.spend(static_cast<double>(above.size() * (10 + 12 * source_.targets[a.input].size())));
      if (budget.control().should_stop()) {
        floor = -HUGE_VAL;
        return;
      }
    }
  }

  std::vector<PricedPair> best;
  double floor = 0;

 private:
  using Sides = std::pair<const std::vector<Arm>&, const std::vector<Arm>&>;

  double note(const Arm& a, const Arm& b, double cost) {
    const Entry first{a.input, a.mass / (a.mass + b.mass)};
    const Entry second{b.input, b.mass / (a.mass + b.mass)};
    if (cost < best[a.input].reduced_cost) {
      best[a.input] = {cost, first, second};
    }
    if (cost < best[b.input].reduced_cost) {
      best[b.input] = {cost, second, first};
    }
    return cost;
  }

  // A pair's entropy times its mass is supermodular in the two masses. So the best partner moves
  // one way as the input does, and the middle input's partner divides the search in two.
  void divide(const Sides& sides, std::size_t first, std::size_t end, std::size_t first_partner,
              std::size_t end_partner) {
    if (first == end) {
      return;
    }
    const auto& [inputs, partners] = sides;
    const std::size_t middle = (first + end) / 2;
    const Arm& a = inputs[middle];
    double least = HUGE_VAL;
    std::size_t chosen = first_partner;
    for (std::size_t k = first_partner; k < end_partner; ++k) {
      const Arm& b = partners[k];
      const double cost =
          a.mass * std::log1p(b.mass / a.mass) + b.mass * (std::log1p(a.mass / b.mass) - b.price);
      note(a, b, (cost - a.mass * a.price) / (a.mass + b.mass));
      if (cost < least) {
        least = cost;
        chosen = k;
      }
    }
    // No partner gives less per pair, and none gives a lighter pair than the furthest.
    floor = std::min(floor, (least - a.mass * a.price) / (a.mass + partners.back().mass));
    divide(sides, first, middle, first_partner, chosen + 1);
    divide(sides, middle + 1, end, chosen, end_partner);
  }

  const Source& source_;
};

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

void PairPricer::price_singles(const Prices& prices, std::vector<Candidate>& found) const {
  const auto position_of = [&](const Corner& corner) { return corner.lifts[line_.rare]; };
  auto next = corners_.begin();
  for (const std::uint32_t x : line_.order) {
    const double position = line_.position[x];
    if (position < position_of(corners_.front()) * (1 - 1e-14) ||
        position > position_of(corners_.back()) * (1 + 1e-14)) {
      continue;
    }
    while (next + 1 != corners_.end() && position_of(*next) < position) {
      ++next;
    }
    double divergence = next->divergence;
    if (next != corners_.begin()) {
      const Corner& last = next[-1];
      divergence += (last.divergence - next->divergence) * (position_of(*next) - position) /
                    (position_of(*next) - position_of(last));
    }
    const Sparse alone{{x, 1}};
    const double cost =
        uncertainty(source_, alone) - prices.inputs[x] + prices.leakage * divergence;
    if (cost < 0) {
      found.push_back({alone, cost});
    }
  }
}

Offer PairPricer::price(const Prices& prices, const Mixture& /*starts*/, int /*stalls*/,
                        Budget& budget) {
  constexpr std::size_t kShares = 2;
  constexpr std::size_t kWorthAThread = 20'000;
  const auto inputs = static_cast<double>(source_.inputs());
  if (source_.has_target() &&
      8 * inputs * inputs * static_cast<double>(corners_.size()) > budget.left() + 1e8) {
    return {};
  }
  std::vector<CornerSearch> searches(kShares, CornerSearch(source_));
  std::vector<Budget> work(kShares, Budget(budget.control(), HUGE_VAL));
  const bool is_large = corners_.size() * source_.inputs() > kWorthAThread;
  parallel_for(kShares, is_large ? budget.control().threads() : 1, [&](std::size_t share) {
    for (std::size_t c = share; c < corners_.size(); c += kShares) {
      const auto [below, above] = arms_at(line_, corners_[c], prices);
      searches[share].run(below, above, work[share]);
      if (budget.control().should_stop()) {
        searches[share].floor = -HUGE_VAL;
        return;
      }
    }
  });

  Offer offer;
  price_singles(prices, offer.candidates);
  double floor = 0;
  for (const Candidate& single : offer.candidates) {
    floor = std::min(floor, single.reduced_cost);
  }
  for (std::size_t share = 0; share < kShares; ++share) {
    budget.spend(work[share].spent() + 50 * inputs);
    floor = std::min(floor, searches[share].floor);
    for (const auto& [cost, own, partner] : searches[share].best) {
      if (cost < 0) {
        offer.candidates.push_back({compacted({own, partner}), cost});
      }
    }
  }
  offer.floor = floor;
  return offer;
}

}  // namespace leakbound
