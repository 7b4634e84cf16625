#include "design/information/weighted_l1.h"

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "methods/l1/programs.h"
#include "solver/assignment/splitting.h"
#include "solver/core/linear_program.h"
#include "solver/weighted_l1/descent.h"
#include "solver/weighted_l1/regrouping.h"
#include "solver/weighted_l1/uncertainty_bound.h"

namespace leakbound {
namespace {

constexpr double kWeightedL1Work = 4e9;
// A larger cap is not used in full, since the mechanism would be too large to handle.
constexpr std::size_t kMostSpareOutputs = 100'000;
// The rows of a program that is quick to solve, and of one that is worth solving a few times.
constexpr std::size_t kQuickRows = 120;
constexpr std::size_t kAffordableRows = 1500;
// What a unit of distance above the bound is taken to cost, in nats, when merging outputs.
constexpr std::array kPenalties{4.0, 0.0, 30.0};
// How far uphill a step may go, as a multiple of one output's share of the gap to the bound.
constexpr double kLeeway = 3;
constexpr double kClosedGap = 1e-7;

class WeightedSearch {
 public:
  WeightedSearch(const Source& source, const Regions& regions, std::size_t max_outputs,
                 double floor, Control& control)
      : source_(source),
        regions_(regions),
        room_{std::min(max_outputs, source.inputs() + kMostSpareOutputs), regions.aimed.level},
        floor_(floor),
        budget_(control, kWeightedL1Work * control.effort()),
        best_{to_sparse(source.mass)},
        uncertainty_(target_entropy(source)) {}

  Mixture run(const std::vector<Mixture>& seeds) {
    std::vector<Mixture> guesses{identity_mixture(source_)};
    for (Mixture seed : seeds) {
      if (place_exactly(source_, seed)) {
        guesses.push_back(std::move(seed));
      }
    }
    for (const Mixture& guess : guesses) {
      fit(guess, kPenalties.front());
    }
    if (!done()) {
      // A local search could otherwise end below the published mechanism.
      if (auto published = l1::weighted_mechanism_if_any(source_, regions_.stated.level,
                                                         room_.outputs, budget_.control())) {
        consider(*published);
        guesses.push_back(std::move(*published));
      }
      solve_in_parts();
    }
    if (room_.outputs * (source_.secrets() + 2) <= kAffordableRows) {
      descend_from(guesses);
    }
    if (room_.outputs <= 2 * group_size()) {
      wander();
    }
    improve_in_groups();
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool done() const { return uncertainty_ - floor_ <= kClosedGap; }

  [[nodiscard]] std::size_t group_size() const {
    return std::max<std::size_t>(kQuickRows / (source_.secrets() + 2), 6);
  }

  void consider(Mixture mixture) {
    std::erase(mixture, Sparse{});
    if (mixture.size() > room_.outputs || !place_exactly(source_, mixture)) {
      return;
    }
    const double left = uncertainty(source_, mixture);
    if (left < uncertainty_ && std::all_of(mixture.begin(), mixture.end(), [&](const auto& output) {
          return weighted_distance(source_, output) <= regions_.accepted.level;
        })) {
      best_ = std::move(mixture);
      uncertainty_ = left;
    }
  }

  // Needs no linear program, so it answers at any size and however soon the search is stopped.
  void fit(const Mixture& guess, double penalty) {
    if (!done()) {
      consider(with_excess_pooled(source_, regrouped(source_, guess, room_, penalty), room_));
    }
  }

  // Parts that are independent of the secret can each be solved on their own.
  void solve_in_parts() {
    const std::size_t size =
        std::max(4 * kQuickRows / (source_.secrets() + 3), 2 * source_.inputs() / room_.outputs);
    const Mixture parts = parts_alike(source_, to_sparse(source_.mass), size);
    if (parts.size() == 1 || parts.size() > room_.outputs) {
      fit(parts_alike(source_, to_sparse(source_.mass), 0), 0);
      return;
    }
    std::size_t entries = 0;
    for (const auto& part : parts) {
      entries += part.size();
    }
    Budget stage(budget_.control(), budget_.left() / 2);
    Mixture mixture;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::size_t spare = room_.outputs - mixture.size() - (parts.size() - i);
      const std::size_t slots = 1 + std::min(spare * parts[i].size() / entries, 4 * size);
      entries -= parts[i].size();
      const Mixture finer =
          regrouped(source_, parts_alike(source_, parts[i], 0), {slots, room_.level}, 0);
      Descent descent(source_, regions_, finer, slots);
      Budget share(budget_.control(), 2 * stage.left() / static_cast<double>(parts.size() - i + 1));
      descent.start_from_inputs(kPenalties.front(), share);
      stage.spend(share.spent());
      stage.report(kSolvingStage);
      const Mixture outputs = descent.outputs();
      mixture.insert(mixture.end(), outputs.begin(), outputs.end());
    }
    budget_.spend(stage.spent());
    consider(std::move(mixture));
  }

  void descend_from(const std::vector<Mixture>& guesses) {
    Budget stage(budget_.control(), budget_.left() / 2);
    Descent descent(source_, regions_, best_, room_.outputs);
    for (const double penalty : kPenalties) {
      for (std::size_t i = 0; i < guesses.size() && !done() && !stage.exhausted(); ++i) {
        descent.start_from(guesses[i], penalty, stage);
        consider(descent.outputs());
      }
    }
    budget_.spend(stage.spent());
  }

  // Few outputs leave little freedom and many local optima, so the search may go uphill for a
  // while, and less so as it goes on.
  void wander() {
    Budget stage(budget_.control(), budget_.left() * 0.8);
    const double allowed = stage.left();
    const auto outputs = static_cast<double>(room_.outputs);
    const auto steps =
        static_cast<std::size_t>(std::min(budget_.control().effort() * 100 * outputs, 1e9));
    Descent descent(source_, regions_, best_, room_.outputs);
    for (std::size_t step = 0;
         step < steps && !stage.exhausted() && uncertainty_ - descent.gain() - floor_ > kClosedGap;
         ++step) {
      const double ahead = std::min(1 - static_cast<double>(step) / static_cast<double>(steps),
                                    stage.left() / allowed);
      const double chance = std::ldexp(static_cast<double>(random_() >> 11U), -53);
      descent.start_nearby(random_, kLeeway * ahead * chance * (uncertainty_ - floor_) / outputs,
                           stage);
    }
    budget_.spend(stage.spent());
    consider(descent.outputs());
  }

  // Moves a group of outputs to the end of the mixture. Mass can pass only between outputs that
  // hold the same input, so most of them are linked in that way, and the rest are taken at random.
  void choose_group(std::size_t size) {
    // Each input's entries form a chain through `links`.
    struct Link {
      std::size_t output;
      std::size_t next;
    };
    std::vector<Link> links(1);
    std::vector<std::size_t> first(source_.inputs());
    for (std::size_t u = 0; u < best_.size(); ++u) {
      for (const auto& entry : best_[u]) {
        links.push_back({u, std::exchange(first[entry.index], links.size())});
      }
    }
    budget_.spend(15.0 * static_cast<double>(links.size()));

    std::set<std::size_t, std::greater<>> group;
    std::vector<std::size_t> linked;
    while (group.size() < size) {
      const bool follows = !linked.empty() && random_() % 6 != 0;
      const std::size_t u = follows ? linked[random_() % linked.size()] : random_() % best_.size();
      std::erase(linked, u);
      for (std::size_t i = 0; i < best_[u].size() && !group.contains(u); ++i) {
        for (std::size_t link = std::exchange(first[best_[u][i].index], 0); link != 0;
             link = links[link].next) {
          linked.push_back(links[link].output);
        }
      }
      group.insert(u);
    }
    std::size_t end = best_.size();
    for (const std::size_t u : group) {
      std::swap(best_[u], best_[--end]);
    }
  }

  void improve_in_groups() {
    const std::size_t most = group_size();
    const double patience =
        budget_.control().effort() * static_cast<double>(100 + 20 * room_.outputs);
    for (double failures = 0; failures < patience && !done() && !budget_.exhausted();) {
      const std::size_t spare = std::min(room_.outputs - best_.size(), most / 2);
      const std::size_t size = std::min(best_.size(), most - spare);
      choose_group(size);
      const auto group = best_.end() - static_cast<std::ptrdiff_t>(size);
      Descent descent(source_, regions_, {group, best_.end()}, size + spare);
      budget_.spend(1e4 * static_cast<double>(size));
      if (random_() % 8 == 0) {
        descent.start_from_inputs(kPenalties[random_() % kPenalties.size()], budget_);
      } else {
        descent.start_nearby(random_, 0, budget_);
      }
      failures = descent.gain() > kClosedGap ? 0 : failures + 1;
      if (descent.gain() > 0) {
        uncertainty_ -= descent.gain();
        best_.erase(group, best_.end());
        const Mixture outputs = descent.outputs();
        best_.insert(best_.end(), outputs.begin(), outputs.end());
      }
    }
  }

  const Source& source_;
  const Regions& regions_;
  Room room_;
  double floor_;
  Budget budget_;
  std::mt19937_64 random_;
  Mixture best_;
  double uncertainty_;
};

}  // namespace

WeightedSolution solve_weighted(const Source& source, const Regions& regions,
                                std::size_t max_outputs, const std::vector<Mixture>& seeds,
                                Control& control) {
  UncertaintyBound bound = least_weighted_uncertainty(source, regions.stated, max_outputs);
  Mixture mixture = WeightedSearch(source, regions, max_outputs, bound.nats, control).run(seeds);
  const double least = std::min(bound.nats, uncertainty(source, mixture));
  return {std::move(mixture), least, std::move(bound.source)};
}

}  // namespace leakbound
