#include <algorithm>
#include <cmath>
#include <utility>

#include "methods/watchdog/group_search.h"

namespace leakbound::watchdog {
namespace {

constexpr std::size_t kMostChosen = 6;
constexpr std::size_t kMostSolvedExactly = 7;
constexpr std::size_t kRegrowthCandidates = 24;
constexpr int kMostPasses = 4;
constexpr double kIdleStepsPerValue = 50;

/// Moves and swaps values between two groups while that keeps more and both stay allowed.
class Exchange {
 public:
  Exchange(Search& search, Group& a, Group& b) : search_(search), a_(a), b_(b) {
    search.load(search.first, a);
    search.load(search.second, b);
    loss_ = search.first.loss_after() + search.second.loss_after();
  }

  void run() {
    for (int pass = 0; pass < kMostPasses; ++pass) {
      const double before = loss_;
      move_values(a_, search_.first, b_, search_.second);
      move_values(b_, search_.second, a_, search_.first);
      swap_values();
      if (loss_ == before) {
        return;
      }
    }
  }

 private:
  // `one` gives `out` to `other`, and gets `in` from it.
  bool trade(Pile& one, Pile& other, const Part& out, const Part& in) {
    search_.budget.spend(20 + 50 * static_cast<double>(in.targets.size() + out.targets.size()));
    const double loss = one.loss_after(in, out) + other.loss_after(out, in);
    if (loss >= loss_ - 1e-12 * (one.mass() + other.mass())) {
      return false;
    }
    search_.budget.spend(search_.judge.cost());
    if (!search_.judge.allows(one.lifts_after(in, out)) ||
        !search_.judge.allows(other.lifts_after(out, in))) {
      return false;
    }
    one.add(in, out);
    other.add(out, in);
    loss_ = loss;
    return true;
  }

  void move_values(Group& from, Pile& giver, Group& to, Pile& taker) {
    for (std::size_t i = from.size(); i-- > 0 && from.size() > 1;) {
      if (trade(giver, taker, search_.parts[from[i]], {})) {
        to.push_back(from[i]);
        from[i] = from.back();
        from.pop_back();
      }
    }
  }

  void swap_values() {
    const std::size_t pairs = a_.size() * b_.size();
    const std::size_t tries = std::min(pairs, 4 * (a_.size() + b_.size()));
    for (std::size_t i = 0; i < tries; ++i) {
      const std::size_t pair = tries == pairs ? i : search_.below(pairs);
      std::size_t& y = a_[pair % a_.size()];
      std::size_t& z = b_[pair / a_.size()];
      if (trade(search_.first, search_.second, search_.parts[y], search_.parts[z])) {
        std::swap(y, z);
      }
    }
  }

  Search& search_;
  Group& a_;
  Group& b_;
  double loss_ = 0;
};

class Refinement {
 public:
  Refinement(Search& search, Groups groups)
      : search_(search),
        by_mass_(by_decreasing(search.judge.source(), search.judge.source().mass)),
        groups_(by_mass_.size()),
        home_(by_mass_.size()) {
    settle(std::move(groups));
  }

  /// Divides the values of a few groups afresh, and keeps the result unless it is worse. Returns
  /// whether it was better.
  bool step() {
    const std::vector<std::size_t> chosen = choose();
    Groups old;
    Group values;
    for (const std::size_t g : chosen) {
      old.push_back(groups_[g]);
      values.insert(values.end(), groups_[g].begin(), groups_[g].end());
    }
    search_.budget.spend(600);
    if (values.size() == old.size()) {
      return false;
    }
    Groups fresh =
        values.size() <= kMostSolvedExactly ? best_groups(search_, values) : varied(old, values);
    // The sums are made again here, since an exchange's subtractions leave rounding errors.
    const double loss = search_.loss_of(fresh);
    const double before = search_.loss_of(old);
    if (std::isinf(loss) || loss > before) {
      return false;
    }
    for (const std::size_t g : chosen) {
      groups_[g] = Group{};
    }
    settle(std::move(fresh));
    return loss < before - 1e-14;
  }

  Groups groups() && {
    std::erase(groups_, Group{});
    return std::move(groups_);
  }

 private:
  void settle(Groups groups) {
    for (Group& group : groups) {
      const std::size_t slot = group[0];
      for (const std::size_t y : group) {
        home_[y] = slot;
      }
      groups_[slot] = std::move(group);
    }
  }

  // Heavy values matter most, and gain most from partners of a like weight.
  std::vector<std::size_t> choose() {
    const std::size_t size = by_mass_.size();
    const double depth = search_.uniform();
    const auto rank = static_cast<std::size_t>(depth * depth * static_cast<double>(size));
    std::vector<std::size_t> chosen{home_[by_mass_[rank]]};
    for (std::size_t more = 1 + search_.below(kMostChosen - 1); more > 0; --more) {
      const std::size_t reach = search_.below(2) == 0 ? std::min(2 * rank + 16, size) : size;
      const std::size_t g = home_[by_mass_[search_.below(reach)]];
      if (std::ranges::find(chosen, g) == chosen.end()) {
        chosen.push_back(g);
      }
    }
    return chosen;
  }

  Groups varied(Groups groups, const Group& values) {
    // Starting again takes longer, so the more values there are, the more seldom it is tried.
    const std::size_t way = search_.below(3 + values.size() / 32);
    if (way < 2) {
      const double noise = search_.uniform();
      groups =
          way == 0 ? singles_of(values) : dealt_groups(search_, values, groups.size() + 1, noise);
      groups = grown_groups(search_, std::move(groups), kRegrowthCandidates, noise);
    }
    polish(groups);
    return groups;
  }

  void polish(Groups& groups) {
    for (std::size_t a = 0; a < groups.size() && !search_.budget.exhausted(); ++a) {
      for (std::size_t b = a - std::min(a, kMostChosen); b < a; ++b) {
        if (groups[a].size() + groups[b].size() > 2) {
          Exchange(search_, groups[a], groups[b]).run();
        }
      }
      // A value that is allowed alone may no longer be needed where it is.
      if (groups[a].size() > 1) {
        Group freed;
        Exchange(search_, groups[a], freed).run();
        if (!freed.empty()) {
          groups.push_back(std::move(freed));
        }
      }
    }
  }

  Search& search_;
  Group by_mass_;
  /// Each group is kept at the index of one of its values, which `home_` gives for all of them.
  Groups groups_;
  std::vector<std::size_t> home_;
};

}  // namespace

Groups refined_groups(Search& search, Groups groups) {
  Refinement refinement(search, std::move(groups));
  const double patience = kIdleStepsPerValue * search.budget.control().effort() *
                          static_cast<double>(search.parts.size());
  double idle = 0;
  for (std::size_t step = 0; idle < patience && !search.budget.exhausted(); ++step) {
    if (step % 256 == 0) {
      search.budget.report("improving the groups");
    }
    idle = refinement.step() ? 0 : idle + 1;
  }
  return std::move(refinement).groups();
}

}  // namespace leakbound::watchdog
