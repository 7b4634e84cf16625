#include "solver/pricers/map_pricers.h"

#include <algorithm>
#include <bit>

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

class Map {
 public:
  Map(const Source& source, const Prices& prices, const Inputs& target_of, std::size_t targets,
      const Sparse& start)
      : source_(source),
        prices_(prices),
        target_of_(target_of),
        share_(source.secrets()),
        input_(source.secrets()),
        group_(targets) {
    std::vector<double> largest(source.secrets());
    for (const auto& [x, share] : start) {
      const std::uint32_t s = secret_of(source, x);
      share_[s] += share;
      input_[s] = share > largest[s] ? x : input_[s];
      largest[s] = std::max(largest[s], share);
    }
    for (std::size_t s = 0; s < share_.size(); ++s) {
      group_[target_of[input_[s]]] += share_[s];
    }
  }

  /// Moves to one target value the set of secret values that gains most by it.
  void take_over(const Inputs& inputs) {
    wanted_.clear();
    for (const std::uint32_t x : inputs) {
      const std::uint32_t s = secret_of(source_, x);
      if (share_[s] > 0 && input_[s] != x) {
        // Leaving a small group is cheap.
        const double home = std::max(group_[target_of_[input_[s]]], share_[s]);
        wanted_.emplace_back(prices_.inputs[input_[s]] - prices_.inputs[x] + std::log(home), x);
      }
    }
    std::sort(wanted_.begin(), wanted_.end());
    double change = 0;
    double best = -kWorthAdding / 10;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < wanted_.size(); ++k) {
      const std::uint32_t x = wanted_[k].second;
      wanted_[k].second = input_[secret_of(source_, x)];
      change += move_to(x);
      if (change < best) {
        best = change;
        kept = k + 1;
      }
    }
    for (std::size_t k = wanted_.size(); k > kept; --k) {
      shift(wanted_[k - 1].second);
    }
    work += 20 + 60 * static_cast<double>(wanted_.size());
  }

  [[nodiscard]] Sparse posterior() const {
    Sparse shares;
    for (std::size_t s = 0; s < share_.size(); ++s) {
      shares.push_back({input_[s], share_[s]});
    }
    return compacted(std::move(shares));
  }

  double work = 500;

 private:
  void shift(std::uint32_t x) {
    const std::uint32_t s = secret_of(source_, x);
    group_[target_of_[input_[s]]] -= share_[s];
    group_[target_of_[x]] += share_[s];
    input_[s] = x;
  }

  // Returns the change in reduced cost.
  double move_to(std::uint32_t x) {
    const std::uint32_t s = secret_of(source_, x);
    const std::uint32_t from = input_[s];
    const auto cost = [&] {
      return entropy_term(group_[target_of_[from]]) + entropy_term(group_[target_of_[x]]) -
             share_[s] * prices_.inputs[input_[s]];
    };
    const double before = cost();
    shift(x);
    return cost() - before;
  }

  const Source& source_;
  const Prices& prices_;
  const Inputs& target_of_;
  std::vector<double> share_;  // By secret value.
  Inputs input_;               // By secret value.
  std::vector<double> group_;  // By target value.
  std::vector<std::pair<double, std::uint32_t>> wanted_;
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

MapSearch::MapSearch(const Source& source, Region region, unsigned threads)
    : LocalSearch(source, threads),
      source_(source),
      region_(std::move(region)),
      targets_(inputs_by_target(source)),
      target_of_(source.inputs()) {
  for (std::uint32_t t = 0; t < targets_.size(); ++t) {
    for (const std::uint32_t x : targets_[t]) {
      target_of_[x] = t;
    }
  }
}

double MapSearch::search(const Prices& prices, const Prices* detour, const Sparse& start,
                         SearchRandom& random, std::vector<Candidate>& found) const {
  // Each search sees only some of the target values, so that searches end in different places.
  constexpr std::size_t kMostTried = 48;
  Sparse posterior = start;
  double work = 0;
  for (const Prices* followed : {detour, &prices}) {
    if (followed != nullptr) {
      Map map(source_, *followed, target_of_, targets_.size(), posterior);
      for (std::size_t k = 0; k < std::min(2 * targets_.size(), kMostTried); ++k) {
        map.take_over(targets_[random.below(targets_.size())]);
      }
      posterior = map.posterior();
      work += map.work;
    }
  }
  const double cost = reduced_cost(source_, region_, prices, posterior);
  if (cost < -kWorthAdding) {
    found.push_back({std::move(posterior), cost});
  }
  return work;
}

}  // namespace leakbound
