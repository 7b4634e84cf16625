#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "methods/watchdog/group_search.h"

namespace leakbound::watchdog {
namespace {

struct Cluster {
  Group members;
  Part part;
  /// The greatest grows first.
  double rank = 0;
  double loss = 0;
  /// The judge's excess times the mass.
  double excess = 0;
  /// Whether it fails, and has yet to grow or be absorbed.
  bool waits = false;
};

class Growth {
 public:
  Growth(Search& search, Groups start, std::size_t candidates, double noise)
      : search_(search), pile_(search.first), candidates_(candidates), noise_(noise) {
    clusters_.reserve(start.size());
    for (Group& group : start) {
      search.load(pile_, group);
      const std::vector<double>& lifts = pile_.lifts_after();
      clusters_.push_back({.members = std::move(group),
                           .part = pile_.part(),
                           .rank = pile_.mass() * (1 + 4 * noise * search.uniform()),
                           .loss = pile_.loss_after(),
                           .excess = pile_.mass() * search.judge.excess(lifts),
                           .waits = !search.judge.allows(lifts)});
    }
    std::ranges::stable_sort(clusters_, std::greater{}, &Cluster::rank);
    // Allocations cost more than the arithmetic.
    search.budget.spend(300 * static_cast<double>(clusters_.size()));
    parent_.resize(clusters_.size());
    std::iota(parent_.begin(), parent_.end(), 0);
    alive_ = place_ = parent_;
    if (clusters_.size() > candidates_) {
      index_by_secret();
    }
  }

  Groups run() && {
    for (std::size_t seed = 0; seed < clusters_.size(); ++seed) {
      if (clusters_[seed].waits && !grow(seed)) {
        return {as_one()};
      }
    }
    Groups groups;
    groups.reserve(alive_.size());
    for (const std::size_t c : alive_) {
      groups.push_back(std::move(clusters_[c].members));
    }
    return groups;
  }

 private:
  [[nodiscard]] Group as_one() const {
    Group all;
    for (const Cluster& cluster : clusters_) {
      all.insert(all.end(), cluster.members.begin(), cluster.members.end());
    }
    return all;
  }

  void index_by_secret() {
    rich_in_.resize(search_.judge.source().secrets());
    waiting_rich_in_.resize(rich_in_.size());
    for (std::size_t c = clusters_.size(); c-- > 0;) {
      for (const auto& [s, lifted] : clusters_[c].part.lifted) {
        if (lifted > clusters_[c].part.mass) {
          rich_in_[s].push_back(c);
          waiting_rich_in_[s].push_back(c);
        }
      }
    }
  }

  std::size_t owner_of(std::size_t c) {
    while (parent_[c] != c) {
      c = parent_[c] = parent_[parent_[c]];
    }
    return c;
  }

  // False when the budget runs out.
  bool grow(std::size_t seed) {
    Cluster& cluster = clusters_[seed];
    cluster.waits = false;
    pile_.clear();
    pile_.add(cluster.part);
    do {
      if (search_.budget.exhausted()) {
        return false;
      }
      if (alive_.size() == 1) {
        break;
      }
      absorb(seed, best_partner(seed));
    } while (!search_.judge.allows(pile_.lifts_after()));
    cluster.part = pile_.part();
    cluster.loss = pile_.loss_after();
    cluster.excess = 0;
    return true;
  }

  void absorb(std::size_t seed, std::size_t partner) {
    Cluster taken = std::exchange(clusters_[partner], {});
    pile_.add(taken.part);
    Group& members = clusters_[seed].members;
    if (members.size() < taken.members.size()) {
      members.swap(taken.members);
    }
    members.insert(members.end(), taken.members.begin(), taken.members.end());
    parent_[partner] = seed;
    place_[alive_.back()] = place_[partner];
    alive_[place_[partner]] = alive_.back();
    alive_.pop_back();
  }

  // The partner that removes the most excess, its own included, for each nat that the merger loses.
  std::size_t best_partner(std::size_t seed) {
    const double loss = pile_.loss_after();
    const double excess = pile_.mass() * search_.judge.excess(pile_.lifts_after());
    std::size_t best = alive_[alive_[0] == seed ? 1 : 0];
    double best_rate = -std::numeric_limits<double>::infinity();
    for (const std::size_t c : alive_.size() > candidates_ ? sample(seed) : alive_) {
      if (c == seed) {
        continue;
      }
      const Cluster& other = clusters_[c];
      const double mass = pile_.mass() + other.part.mass;
      const double removed =
          excess + other.excess - mass * search_.judge.excess(pile_.lifts_after(other.part));
      // With a target, a merger can be free.
      const double lost = std::max(pile_.loss_after(other.part) - loss - other.loss, 1e-13 * mass);
      const double rate = removed / lost * (noise_ > 0 ? 1 + noise_ * search_.uniform() : 1);
      if (rate > best_rate) {
        best_rate = rate;
        best = c;
      }
      search_.budget.spend(search_.judge.cost() +
                           25 * static_cast<double>(other.part.targets.size()));
    }
    return best;
  }

  // A blind sample would miss the few values that are heavy, or that hold a rare secret value.
  const std::vector<std::size_t>& sample(std::size_t seed) {
    const std::size_t each = candidates_ / 4;
    const std::uint32_t s = search_.judge.scarcest(pile_.lifts_after());
    sample_.clear();
    std::vector<std::size_t>& waiting = waiting_rich_in_[s];
    for (; !waiting.empty() && sample_.size() < each; waiting.pop_back()) {
      if (clusters_[waiting.back()].waits) {
        sample_.push_back(waiting.back());
      }
    }
    waiting.insert(waiting.end(), sample_.rbegin(), sample_.rend());
    for (std::size_t i = 0; i < each; ++i) {
      const std::vector<std::size_t>& rich = waiting.empty() || i % 2 == 0 ? rich_in_[s] : waiting;
      if (!rich.empty()) {
        sample_.push_back(owner_of(rich[search_.below(rich.size())]));
      }
      sample_.push_back(owner_of(seed + search_.below(clusters_.size() - seed)));
      sample_.push_back(alive_[search_.below(alive_.size())]);
    }
    return sample_;
  }

  Search& search_;
  Pile& pile_;
  std::size_t candidates_;
  double noise_;
  /// Heaviest first. One that has been absorbed is empty, and `parent_` leads to its owner.
  std::vector<Cluster> clusters_;
  std::vector<std::size_t> parent_;
  /// The clusters that have not been absorbed, and where each is in that list.
  std::vector<std::size_t> alive_;
  std::vector<std::size_t> place_;
  /// For each secret value, the clusters whose lift of it is above 1, heaviest last. The second
  /// sheds those that no longer wait.
  std::vector<std::vector<std::size_t>> rich_in_;
  std::vector<std::vector<std::size_t>> waiting_rich_in_;
  std::vector<std::size_t> sample_;
};

}  // namespace

Groups grown_groups(Search& search, Groups start, std::size_t candidates, double noise) {
  return Growth(search, std::move(start), candidates, noise).run();
}

}  // namespace leakbound::watchdog
