#include "solver/weighted_l1/descent.h"

#include <algorithm>

#include "solver/assignment/move_costs.h"
#include "solver/assignment/program.h"
#include "solver/assignment/splitting.h"

namespace leakbound {
namespace {

constexpr int kMostSteps = 30;
constexpr double kLeastSmoothing = 1e-6;
constexpr double kLeastGain = 1e-9;
// Past this many moves a descent would not finish one step, and its costs would fill the memory.
constexpr std::size_t kMostMoves = 4'000'000;

// The tangent of H(T|U) at a mixture: -sum_t P(t|x) ln P(t|u). Its slope at zero is infinite and
// would keep every input out of the outputs that it is not in yet, so each output is treated as if
// it also held a share `smoothing` of the target value in question.
class TangentCosts : public MoveCosts {
 public:
  TangentCosts(const Source& source, const Mixture& mixture, double smoothing, Budget& budget)
      : outputs_(mixture.size()), costs_(source.inputs() * outputs_) {
    const Sparse prior = targets_of(source, to_sparse(source.mass));
    std::vector<double> surprise(prior.size());
    for (std::size_t u = 0; u < outputs_; ++u) {
      std::fill(surprise.begin(), surprise.end(), 0);
      for (const auto& [t, mass] : targets_of(source, mixture[u])) {
        surprise[t] = mass;
      }
      const double mass = sum(mixture[u]);
      for (const auto& [t, chance] : prior) {
        const double added = smoothing * chance;
        surprise[t] =
            mass == 0 ? -std::log(chance) : std::log((mass + added) / (surprise[t] + added));
      }
      for (std::size_t x = 0; x < source.inputs(); ++x) {
        const double cost = source.has_target() ? dot(source.targets[x], surprise) : surprise[x];
        costs_[x * outputs_ + u] = std::max(cost, 0.0);
        budget.spend(source.has_target() ? 2.0 * static_cast<double>(source.targets[x].size()) : 2);
      }
      budget.spend(500 + 15.0 * static_cast<double>(prior.size()));
    }
  }

  [[nodiscard]] std::size_t outputs() const override { return outputs_; }
  [[nodiscard]] double of(Move move) const override {
    return costs_[move.input * outputs_ + move.output];
  }
  void fill(std::uint32_t input, std::span<double> costs) const override {
    std::copy_n(&costs_[input * outputs_], outputs_, costs.begin());
  }

 private:
  std::size_t outputs_;
  std::vector<double> costs_;
};

Sparse masses_held(const Mixture& outputs) {
  Sparse held;
  for (const auto& output : outputs) {
    held.insert(held.end(), output.begin(), output.end());
  }
  return compacted(std::move(held));
}

// Numbers the target values that occur from zero, in their order.
Source with_dense_targets(Source source) {
  std::map<std::uint32_t, std::uint32_t> codes;
  for (const auto& targets : source.targets) {
    for (const auto& entry : targets) {
      codes[entry.index];
    }
  }
  source.target_values = 0;
  for (auto& [t, code] : codes) {
    code = static_cast<std::uint32_t>(source.target_values++);
  }
  for (auto& targets : source.targets) {
    for (auto& entry : targets) {
      entry.index = codes[entry.index];
    }
  }
  return source;
}

}  // namespace

Descent::Descent(const Source& source, Regions regions, const Mixture& outputs, std::size_t slots)
    : held_(masses_held(outputs)),
      total_(sum(held_)),
      source_(with_dense_targets(restricted(source, held_))),
      regions_(std::move(regions)),
      slots_(slots),
      best_(localised(outputs)),
      uncertainty_(uncertainty(source_, best_)),
      first_uncertainty_(uncertainty_),
      current_(best_),
      current_uncertainty_(uncertainty_) {
  for (Region* region : {&regions_.stated, &regions_.accepted, &regions_.aimed}) {
    region->level = std::min(region->level / total_, 4.0);
  }
}

Mixture Descent::localised(Mixture mixture) const {
  for (auto& output : mixture) {
    for (auto& [x, mass] : output) {
      x = static_cast<std::uint32_t>(std::lower_bound(held_.begin(), held_.end(), Entry{x, 0}) -
                                     held_.begin());
      mass /= total_;
    }
  }
  return mixture;
}

Mixture Descent::outputs() const {
  Mixture mixture = best_;
  for (auto& output : mixture) {
    for (auto& [x, mass] : output) {
      x = held_[x].index;
      mass *= total_;
    }
  }
  return mixture;
}

// Says whether `mixture` is within the bound, and keeps it if it is also the best so far.
bool Descent::consider(Mixture mixture) {
  std::erase(mixture, Sparse{});
  if (!place_exactly(source_, mixture) ||
      std::any_of(mixture.begin(), mixture.end(), [&](const Sparse& output) {
        return weighted_distance(source_, output) > regions_.accepted.level;
      })) {
    return false;
  }
  const double left = uncertainty(source_, mixture);
  if (left < uncertainty_ - kLeastGain) {
    uncertainty_ = left;
    best_ = std::move(mixture);
  }
  return true;
}

void Descent::descend(Mixture guess, double smoothing, double leeway, Budget& budget) {
  if (budget.exhausted() || source_.inputs() * slots_ > kMostMoves) {
    return;
  }
  guess.resize(slots_);
  // Outputs are interchangeable, so the best so far makes the program feasible under any guess.
  Mixture start = guess;
  for (std::size_t u = 0; u < best_.size(); ++u) {
    start[u] = added(std::move(start[u]), best_[u]);
  }
  AssignmentProgram program(source_, {regions_}, start);
  const double to_beat = current_uncertainty_ + leeway;
  double previous = HUGE_VAL;
  for (int step = 0; step < kMostSteps; ++step) {
    const TangentCosts costs(source_, guess, smoothing, budget);
    auto result = program.minimise(costs, {.typical_cost = 0.1, .gap = 1e-5}, budget);
    if (!result.settled) {
      return;
    }
    guess = std::move(*result.settled);
    const double left = uncertainty(source_, guess);
    if (left < std::min(to_beat, previous)) {
      current_ = guess;
      std::erase(current_, Sparse{});
      current_uncertainty_ = left;
    }
    if (left < uncertainty_ - kLeastGain && !consider(guess)) {
      consider(program.refined_mixture(budget));
    }
    const double gained = previous - left;
    const bool stalled = gained < 100 * kLeastGain;
    // A descent that is slowing down far above its aim will not reach it.
    if ((stalled && smoothing == kLeastSmoothing) ||
        (step >= 2 && gained < (left - to_beat) / 10)) {
      return;
    }
    previous = left;
    smoothing = stalled ? kLeastSmoothing : std::max(smoothing / 4, kLeastSmoothing);
  }
}

void Descent::start_from(const Mixture& guess, double penalty, Budget& budget) {
  Mixture fitted = regrouped(source_, localised(guess), {slots_, regions_.aimed.level}, penalty);
  budget.spend(regrouping_work(source_, guess.size() + slots_));
  consider(fitted);
  descend(std::move(fitted), 0.05, 0, budget);
}

void Descent::start_from_inputs(double penalty, Budget& budget) {
  Mixture singles;
  for (const auto& entry : held_) {
    singles.push_back({entry});
  }
  start_from(singles, penalty, budget);
}

// A copy of an output, a part of one, an input on its own, or two inputs together.
Sparse Descent::random_output(std::mt19937_64& random) const {
  const Sparse& output = current_[random() % current_.size()];
  const auto any_input = [&] {
    const auto x = static_cast<std::uint32_t>(random() % source_.inputs());
    return Entry{x, source_.mass[x] / 2};
  };
  Sparse chosen;
  switch (random() % 4) {
    case 0:
      return output;
    case 1:
      std::copy_if(output.begin(), output.end(), std::back_inserter(chosen),
                   [&](const Entry&) { return random() % 2 == 0; });
      return chosen.empty() ? Sparse{output[random() % output.size()]} : chosen;
    case 2:
      return {any_input()};
    default:
      return compacted({any_input(), any_input()});
  }
}

void Descent::start_nearby(std::mt19937_64& random, double leeway, Budget& budget) {
  Mixture guess = current_;
  while (guess.size() < slots_) {
    guess.push_back(random_output(random));
  }
  for (auto changes = random() % 3; changes > 0; --changes) {
    // The lighter of two outputs is the likelier to be spared.
    Sparse& one = guess[random() % slots_];
    Sparse& other = guess[random() % slots_];
    (sum(one) < sum(other) ? one : other) = random_output(random);
  }
  descend(std::move(guess), std::ldexp(1.0, -static_cast<int>(random() % 5)), leeway, budget);
}

}  // namespace leakbound
