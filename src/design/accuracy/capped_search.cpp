
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "design/accuracy/accuracy_search.h"

namespace leakbound {
namespace {

// The values that may be released.
using Choice = std::vector<std::uint32_t>;

// Up to this many choices are all tried.
constexpr double kMostChoices = 500;

class ChosenCosts : public MoveCosts {
 public:
  ChosenCosts(const MoveCosts& costs, const Choice& choice) : costs_(&costs), choice_(&choice) {}

  [[nodiscard]] std::size_t outputs() const override { return choice_->size(); }
  [[nodiscard]] double of(Move move) const override {
    return costs_->of({move.input, (*choice_)[move.output]});
  }
  void fill(std::uint32_t input, std::span<double> costs) const override {
    for (std::uint32_t v = 0; v < costs.size(); ++v) {
      costs[v] = of({input, v});
    }
  }

 private:
  const MoveCosts* costs_;
  const Choice* choice_;
};

bool few_choices(std::size_t values, std::size_t cap) {
  double choices = 1;
  for (std::size_t i = 0; i < std::min(cap, values - cap) && choices <= kMostChoices; ++i) {
    choices *= static_cast<double>(values - i) / static_cast<double>(i + 1);
  }
  return choices <= kMostChoices;
}

// Adds, one at a time, the value that gives a place to the most inputs that have none, or failing
// that lowers the loss the most, with privacy left aside. What a value adds only falls as others
// are chosen, so most need no second look.
Choice greedy_choice(const Source& source, const MoveCosts& costs, std::size_t cap,
                     Budget& budget) {
  using Gain = std::pair<double, double>;
  std::vector<double> nearest(source.inputs(), kForbidden);
  const auto gain_of = [&](std::uint32_t v) {
    Gain gain;
    for (std::uint32_t x = 0; x < source.inputs(); ++x) {
      const double cost = costs.of({x, v});
      if (cost < nearest[x]) {
        gain.first += nearest[x] == kForbidden ? 1 : 0;
        gain.second += source.mass[x] * ((nearest[x] == kForbidden ? 0 : nearest[x]) - cost);
      }
    }
    budget.spend(5.0 * static_cast<double>(source.inputs()));
    return gain;
  };
  std::priority_queue<std::pair<Gain, std::uint32_t>> queue;
  for (std::uint32_t v = 0; v < costs.outputs(); ++v) {
    queue.emplace(gain_of(v), v);
  }
  Choice choice;
  while (choice.size() < cap) {
    const std::uint32_t v = queue.top().second;
    queue.pop();
    const Gain gain = gain_of(v);
    if (gain < queue.top().first && !budget.exhausted()) {
      queue.emplace(gain, v);
      continue;
    }
    choice.push_back(v);
    for (std::uint32_t x = 0; x < source.inputs(); ++x) {
      nearest[x] = std::min(nearest[x], costs.of({x, v}));
    }
  }
  return choice;
}

// An input whose cheapest value is not chosen pays at least its second cheapest cost, and at best
// the chosen values are those that save the most in this way.
double capped_floor(const Source& source, const MoveCosts& costs, std::size_t cap) {
  double floor = 0;
  std::vector<double> savings(costs.outputs());
  std::vector<double> row(costs.outputs());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    costs.fill(x, row);
    const auto cheapest = std::min_element(row.begin(), row.end());
    const double least = std::exchange(*cheapest, kForbidden);
    floor += source.mass[x] * least;
    savings[cheapest - row.begin()] +=
        source.mass[x] * (*std::min_element(row.begin(), row.end()) - least);
  }
  std::sort(savings.begin(), savings.end());
  savings.resize(savings.size() - cap);
  return std::accumulate(savings.begin(), savings.end(), floor) * (1 - 1e-10);
}

class CappedSearch {
 public:
  CappedSearch(const Source& source, const MoveCosts& costs, const Criterion& criterion,
               Certifier& certifier, Budget& budget)
      : source_(source),
        costs_(costs),
        criterion_(criterion),
        certifier_(certifier),
        budget_(budget) {}

  // Returns a lower bound for this choice.
  double attempt(const Choice& choice) {
    const ChosenCosts chosen(costs_, choice);
    const auto expand = [&](const Mixture& mixture) {
      Mixture expanded(costs_.outputs());
      for (std::size_t i = 0; i < choice.size(); ++i) {
        expanded[choice[i]] = mixture[i];
      }
      return expanded;
    };
    return search_accuracy({source_, chosen, {}, expand}, criterion_, certifier_, budget_)
        .lower_bound;
  }

  // Returns a lower bound for all choices.
  double attempt_all(std::size_t cap) {
    std::vector<bool> chosen(cap, true);
    chosen.resize(costs_.outputs());
    double least = kForbidden;
    do {
      Choice choice;
      for (std::uint32_t v = 0; v < chosen.size(); ++v) {
        if (chosen[v]) {
          choice.push_back(v);
        }
      }
      least = std::min(least, budget_.exhausted() ? 0 : attempt(choice));
    } while (std::prev_permutation(chosen.begin(), chosen.end()));
    return least;
  }

  // Moves each output of the best mechanism to the value that suits its inputs best, and solves
  // again, for as long as that helps. Returns the last choice that did.
  Choice recentre(Choice choice) {
    while (certifier_.best() && !budget_.exhausted()) {
      Choice moved = choice;
      for (std::uint32_t& v : moved) {
        v = cheapest_value(certifier_.best_mixture()[v], v, moved);
      }
      budget_.spend(2 * pricing_work(source_, costs_.outputs()));
      const double before = certifier_.loss();
      if (moved != choice) {
        attempt(moved);
      }
      if (certifier_.loss() >= before - certifier_.closed_gap()) {
        break;
      }
      choice = std::move(moved);
    }
    return choice;
  }

  // Exchanges one chosen value for another as long as that helps, the last chosen first.
  void exchange(Choice choice, double floor) {
    // Few exchanges help, so they get only a part of the work.
    const double reserve = 0.7 * budget_.left();
    const auto open = [&] {
      return !budget_.exhausted() && budget_.left() > reserve &&
             certifier_.loss() - floor > certifier_.closed_gap();
    };
    for (bool improved = true; std::exchange(improved, false);) {
      for (std::size_t i = choice.size(); i-- > 0;) {
        for (std::uint32_t v = 0; v < costs_.outputs() && open(); ++v) {
          if (std::find(choice.begin(), choice.end(), v) != choice.end()) {
            continue;
          }
          const double before = certifier_.loss();
          const std::uint32_t replaced = std::exchange(choice[i], v);
          attempt(choice);
          const bool better = certifier_.loss() < before - certifier_.closed_gap();
          choice[i] = better ? v : replaced;
          improved = improved || better;
        }
      }
    }
  }

 private:
  // The best value for `output` to be released as: `own`, or one that is not `taken`.
  [[nodiscard]] std::uint32_t cheapest_value(const Sparse& output, std::uint32_t own,
                                             const Choice& taken) const {
    std::vector<double> totals(costs_.outputs());
    std::vector<double> row(costs_.outputs());
    for (const auto& [x, mass] : output) {
      costs_.fill(x, row);
      for (std::size_t v = 0; v < row.size(); ++v) {
        totals[v] += mass * row[v];
      }
    }
    const double own_total = totals[own];
    for (const std::uint32_t v : taken) {
      totals[v] = kForbidden;
    }
    const auto cheapest = std::min_element(totals.begin(), totals.end());
    return *cheapest < own_total ? static_cast<std::uint32_t>(cheapest - totals.begin()) : own;
  }

  const Source& source_;
  const MoveCosts& costs_;
  const Criterion& criterion_;
  Certifier& certifier_;
  Budget& budget_;
};

}  // namespace

double search_capped(const Source& source, const MoveCosts& costs, const Criterion& criterion,
                     std::size_t cap, Certifier& certifier, Budget& budget) {
  const double floor = capped_floor(source, costs, cap);
  if (floor == kForbidden) {
    return floor;
  }
  CappedSearch search(source, costs, criterion, certifier, budget);
  const Choice greedy = greedy_choice(source, costs, cap, budget);
  search.attempt(greedy);
  if (few_choices(costs.outputs(), cap)) {
    return std::max(floor, search.attempt_all(cap));
  }
  search.exchange(search.recentre(greedy), floor);
  return floor;
}

}  // namespace leakbound
