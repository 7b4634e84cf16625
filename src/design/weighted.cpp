#include "design/weighted.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <utility>

#include "design/weighted_bound.h"
#include "design/weighted_descent.h"
#include "design/weighted_fit.h"
#include "solver/assignment/linear_program.h"
#include "solver/assignment/repair.h"
#include "solver/assignment/splitting.h"

namespace leakbound {
namespace {

constexpr double kDefaultWork = 4e9;
// A larger cap is not used in full, since the mechanism would be too large to handle.
constexpr std::size_t kMostSpareOutputs = 100'000;
// The rows of a program that is quick to solve, and of one that is worth solving a few times.
constexpr std::size_t kQuickRows = 120;
constexpr std::size_t kAffordableRows = 1500;
// What a unit of distance above the bound is taken to cost, in nats, when merging outputs.
constexpr std::array kPenalties{4.0, 0.0, 30.0};
constexpr double kClosedGap = 1e-7;

class WeightedSearch {
 public:
  WeightedSearch(const Source& source, const Regions& regions, std::size_t max_outputs,
                 double floor, Control& control)
      : source_(source),
        regions_(regions),
        room_{std::min(max_outputs, source.inputs() + kMostSpareOutputs), regions.aimed.level},
        floor_(floor),
        budget_(control, kDefaultWork * control.effort()),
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
      solve_in_parts();
    }
    if (room_.outputs * (source_.secrets() + 2) <= kAffordableRows) {
      descend_from(guesses);
    }
    improve_in_groups();
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool done() const { return uncertainty_ - floor_ <= kClosedGap; }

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

  // Moves a group of outputs to the end of the mixture: one at random, some that share inputs with
  // those chosen, and others at random.
  void choose_group(std::size_t size) {
    const auto share_inputs = [](const Sparse& a, const Sparse& b) {
      return std::any_of(a.begin(), a.end(), [&](const Entry& entry) {
        const auto found = std::lower_bound(b.begin(), b.end(), Entry{entry.index, 0});
        return found != b.end() && found->index == entry.index;
      });
    };
    constexpr std::size_t kLooks = 200;
    for (std::size_t chosen = 0; chosen < size; ++chosen) {
      const std::size_t others = best_.size() - chosen;
      std::size_t pick = random_() % others;
      for (std::size_t look = 0; chosen % 2 == 1 && look < std::min(kLooks, others) &&
                                 !share_inputs(best_[others], best_[pick]);
           ++look) {
        pick = (pick + 1) % others;
      }
      std::swap(best_[pick], best_[others - 1]);
    }
  }

  void improve_in_groups() {
    const std::size_t most = std::max<std::size_t>(kQuickRows / (source_.secrets() + 2), 6);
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
        descent.start_nearby(random_, budget_);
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
