#include "solver/pricers/map_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leakbound {
namespace {

using Inputs = std::vector<std::uint32_t>;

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

MapSearch::MapSearch(const Source& source, const Region& region, unsigned threads)
    : LocalSearch(source, threads),
      source_(source),
      region_(region),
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
