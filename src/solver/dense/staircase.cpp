#include "solver/dense/staircase.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "solver/pricers/pricers.h"

namespace leakbound {
namespace {

constexpr std::size_t kFewestStaircaseValues = 9;
constexpr std::size_t kMostValuesToList = 20;
// The rounds of random restarts before the local search gives up.
constexpr int kStaircasePatience = 8;

// Prices every set of favoured values. A set's posterior is in proportion to masses m(x), which are
// P(x) within the set and `ratio` times that outside. With W their total, its reduced cost is
// ln W + sum of (-m ln m - m price) / W.
class StaircasePricer : public Pricer {
 public:
  StaircasePricer(const Source& source, const Region& region)
      : source_(source), ratio_(region.lowest) {}

  Offer price(const Prices& prices, const Mixture& /*starts*/, int /*stalls*/,
              Budget& budget) override {
    constexpr double kCostRounding = 1e-12;
    const std::size_t half = source_.inputs() / 2;
    const std::vector<Sums> lows = sums_by_set(prices, 0, half);
    const std::vector<Sums> highs = sums_by_set(prices, half, source_.inputs());
    Offer offer;
    double floor = 0;
    for (std::size_t high = 0; high < highs.size(); ++high) {
      double least = std::numeric_limits<double>::infinity();
      std::size_t best = 0;
      // The empty set has the posterior of the full one.
      for (std::size_t low = high == 0 ? 1 : 0; low < lows.size(); ++low) {
        const double mass = lows[low].mass + highs[high].mass;
        const double cost = std::log(mass) + (lows[low].cost + highs[high].cost) / mass;
        best = cost < least ? low : best;
        least = std::min(least, cost);
      }
      floor = std::min(floor, least);
      if (least < 0) {
        offer.candidates.push_back({posterior_of(high << half | best), least});
      }
    }
    offer.floor = floor - kCostRounding;
    budget.spend(static_cast<double>(highs.size() * (8 * lows.size() + 500)));
    return offer;
  }

 private:
  struct Sums {
    double mass = 0;
    double cost = 0;
  };

  // The sums over the inputs from `first` up to `end`, for each set of them as a mask of bits.
  [[nodiscard]] std::vector<Sums> sums_by_set(const Prices& prices, std::size_t first,
                                              std::size_t end) const {
    std::vector<Sums> sums(1);
    for (std::size_t x = first; x < end; ++x) {
      std::vector<Sums> longer;
      for (const double mass : {ratio_ * source_.mass[x], source_.mass[x]}) {
        const double cost = entropy_term(mass) - mass * prices.inputs[x];
        for (const Sums& earlier : sums) {
          longer.push_back({earlier.mass + mass, earlier.cost + cost});
        }
      }
      sums = std::move(longer);
    }
    return sums;
  }

  [[nodiscard]] Sparse posterior_of(std::size_t set) const {
    std::vector<double> masses = source_.mass;
    for (std::size_t x = 0; x < masses.size(); ++x) {
      masses[x] *= (set >> x & 1U) != 0 ? 1 : ratio_;
    }
    return normalised(to_sparse(masses));
  }

  const Source& source_;
  double ratio_;
};

// Whether each input is certain of one value, which no other input has.
bool is_one_to_one(const std::vector<Sparse>& by_input) {
  std::set<std::uint32_t> seen;
  return std::ranges::all_of(by_input, [&](const Sparse& chances) {
    return chances.size() == 1 && seen.insert(chances[0].index).second;
  });
}

}  // namespace

bool is_staircase(const Source& source, const Regions& regions) {
  return regions.stated.shape == Region::Shape::kRatio &&
         regions.aimed.shape == Region::Shape::kRatio &&
         source.inputs() >= kFewestStaircaseValues && source.inputs() == source.secrets() &&
         is_one_to_one(source.lifts) && is_one_to_one(source.targets);
}

Solution solve_staircase(const Source& source, const Regions& regions, const Mixture& start,
                         Budget& budget) {
  // The target is the input by another name, and the search is quicker without it.
  Source plain = source;
  plain.targets.clear();
  plain.target_values = 0;
  if (plain.inputs() > kMostValuesToList) {
    ColumnGeneration search(plain, regions, start,
                            pricers_for(plain, regions, budget.control().threads()));
    search.warm_up(budget);
    search.run(budget, kStaircasePatience);
    return {search.mixture()};
  }
  std::vector<std::unique_ptr<Pricer>> pricers;
  pricers.push_back(std::make_unique<StaircasePricer>(plain, regions.aimed));
  ColumnGeneration search(plain, regions, start, std::move(pricers));
  search.run(budget, 0);
  StaircasePricer prover(plain, regions.stated);
  return {search.mixture(),
          {bound_from_prices(plain, regions.stated, search.prices(), prover, budget),
           "pricing every extreme point"}};
}

}  // namespace leakbound
