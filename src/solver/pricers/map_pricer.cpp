#include "solver/pricers/map_pricer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace leakbound {
namespace {

// A set of secret values, one bit each.
using Set = std::uint32_t;
using Inputs = std::vector<std::uint32_t>;

class Grouping {
 public:
  Grouping(const Source& source, const std::vector<Inputs>& targets, const Prices& prices)
      : source_(source),
        targets_(targets),
        prices_(prices),
        sets_(Set{1} << source.secrets()),
        share_(source.secrets()),
        entropy_(sets_),
        as_group_(sets_),
        target_of_(sets_),
        least_(sets_),
        first_group_(sets_),
        subset_(sets_),
        worth_(sets_) {}

  void solve(const Corner& corner) {
    needed_ = 0;
    for (std::size_t s = 0; s < share_.size(); ++s) {
      share_[s] = corner.lifts[s] * source_.secret_prior[s];
      needed_ |= share_[s] > 0 ? Set{1} << s : 0;
    }
    worth_[0] = 0;
    for (Set set = 1; set < sets_; ++set) {
      worth_[set] = worth_[set & (set - 1)] + share_[std::countr_zero(set)];
      entropy_[set] = entropy_term(worth_[set]);
      as_group_[set] = HUGE_VAL;
    }
    for (std::size_t t = 0; t < targets_.size(); ++t) {
      for_each_group(t, [&](Set group, double cost) {
        if (cost < as_group_[group]) {
          as_group_[group] = cost;
          target_of_[group] = t;
        }
      });
    }
    // Two groups may pick one target value. That overstates the entropy, and the union is tried
    // too.
    for (Set set = 1; set < sets_; ++set) {
      const Set lowest = set & -set;
      const Set others = set ^ lowest;
      least_[set] = as_group_[set];
      first_group_[set] = set;
      for (Set rest = others; rest != 0; rest = (rest - 1) & others) {
        const double cost = as_group_[set ^ rest] + least_[rest];
        if (cost < least_[set]) {
          least_[set] = cost;
          first_group_[set] = set ^ rest;
        }
      }
    }
    work += 10.0 * sets_ + std::pow(3.0, static_cast<double>(share_.size()));
  }

  /// The least cost of a map that uses target `t`, and the group that it gives to `t`.
  std::pair<double, Set> best_through(std::size_t t) {
    std::pair<double, Set> best{HUGE_VAL, 0};
    for_each_group(t, [&](Set group, double cost) {
      best = std::min(best, {cost + least_[needed_ & ~group], group});
    });
    return best;
  }

  [[nodiscard]] Sparse posterior(std::size_t t, Set group) const {
    Sparse shares;
    for (Set left = needed_; left != 0; group = first_group_[left], t = target_of_[group]) {
      for (const std::uint32_t x : targets_[t]) {
        if ((group >> secret_of(source_, x) & 1U) != 0) {
          shares.push_back({x, share_[secret_of(source_, x)]});
        }
      }
      left &= ~group;
    }
    return compacted(std::move(shares));
  }

  double work = 0;

 private:
  // Visits each set of needed secret values that occur with target `t`, and its cost as one group.
  template <typename Visit>
  void for_each_group(std::size_t t, const Visit& visit) {
    std::size_t count = 1;
    worth_[0] = 0;
    for (const std::uint32_t x : targets_[t]) {
      const std::uint32_t s = secret_of(source_, x);
      if (share_[s] > 0) {
        for (std::size_t k = 0; k < count; ++k) {
          subset_[count + k] = subset_[k] | Set{1} << s;
          worth_[count + k] = worth_[k] + share_[s] * prices_.inputs[x];
          visit(subset_[count + k], entropy_[subset_[count + k]] - worth_[count + k]);
        }
        count *= 2;
      }
    }
    work += 10 + 3 * static_cast<double>(count);
  }

  const Source& source_;
  const std::vector<Inputs>& targets_;
  const Prices& prices_;
  Set sets_;
  Set needed_ = 0;
  std::vector<double> share_;
  // By set: its entropy term, its cost and target as one group, and its best division into groups.
  std::vector<double> entropy_;
  std::vector<double> as_group_;
  std::vector<std::size_t> target_of_;
  std::vector<double> least_;
  std::vector<Set> first_group_;
  // Scratch space.
  std::vector<Set> subset_;
  std::vector<double> worth_;
};

}  // namespace

Offer MapPricer::price(const Prices& prices, const Mixture& /*starts*/, int /*stalls*/,
                       Budget& budget) {
  Grouping grouping(source_, targets_, prices);
  // The best map through each target value, and the best at each corner.
  std::vector<Candidate> best(targets_.size() + corners_.size());
  double floor = 0;
  for (std::size_t c = 0; c < corners_.size(); ++c) {
    if (budget.control().should_stop()) {
      return {};
    }
    grouping.solve(corners_[c]);
    for (std::size_t t = 0; t < targets_.size(); ++t) {
      auto [cost, group] = grouping.best_through(t);
      cost += prices.leakage * corners_[c].divergence;
      floor = std::min(floor, cost);
      for (Candidate* rival : {&best[t], &best[targets_.size() + c]}) {
        if (cost < rival->reduced_cost) {
          *rival = {grouping.posterior(t, group), cost};
        }
      }
    }
  }
  budget.spend(grouping.work);
  std::erase_if(best, [](const Candidate& candidate) { return candidate.posterior.empty(); });
  return {std::move(best), floor};
}

}  // namespace leakbound
