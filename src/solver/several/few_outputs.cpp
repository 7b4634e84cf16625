// H(T|U) is concave in the kernel, so it lies below its tangent, which charges each move the
// cross-entropy of its input against its output. The kernel that is cheapest under the tangent is
// therefore no worse, and repeating that step descends to a local optimum.

#include "solver/several/few_outputs.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "solver/pricers/linear_pricer.h"
#include "solver/several/value_search.h"

namespace leakbound {
namespace {

constexpr double kFewOutputsWork = 6e9;
/// The most moves whose costs are held at once.
constexpr std::size_t kMostTangentEntries = 20'000'000;

class CostsAtTangent : public MoveCosts {
 public:
  /// Each target value is taken to have `smoothing` times its prior more in every output.
  CostsAtTangent(const Source& source, const Mixture& mixture, double smoothing) {
    std::vector<double> added(source.has_target() ? source.target_values : source.inputs(), 1);
    for (const auto& [t, prior] : targets_of(source, to_sparse(source.mass))) {
      added[t] = smoothing * prior;
    }
    for (const Sparse& output : mixture) {
      costs_.push_back(entropy_tangent(source, output, added));
    }
  }

  [[nodiscard]] std::size_t outputs() const override { return costs_.size(); }
  [[nodiscard]] double of(Move move) const override { return costs_[move.output][move.input]; }
  void fill(std::uint32_t input, std::span<double> costs) const override {
    for (std::uint32_t output = 0; output < costs.size(); ++output) {
      costs[output] = of({input, output});
    }
  }

 private:
  std::vector<std::vector<double>> costs_;
};

/// Returns the last mixture that the search gave, which is allowed though `guess` need not be.
Mixture descended(const Source& source, Mixture guess, ValueSearch& search, Budget& budget) {
  constexpr int kMostSteps = 30;
  Mixture best;
  double least = HUGE_VAL;
  double smoothing = 0.3;
  for (int step = 0; step < kMostSteps && !budget.exhausted(); ++step) {
    const CostsAtTangent costs(source, guess, smoothing);
    budget.spend(20 * static_cast<double>(guess.size() * source.inputs()));
    std::vector<std::uint32_t> outputs(guess.size());
    std::iota(outputs.begin(), outputs.end(), 0);
    Budget share = Budget::silent(budget.control(), budget.left() / 2);
    guess = search.minimise({.costs = costs, .outputs = std::move(outputs)}, share);
    budget.spend(share.spent());
    budget.report("searching among few outputs");
    std::erase(guess, Sparse{});
    const double left = uncertainty(source, guess);
    const bool has_gained = left < least - 1e-7;
    if (left < least) {
      best = guess;
      least = left;
    }
    if (!has_gained && step > 2) {
      break;
    }
    smoothing = std::max(smoothing / 10, 1e-7);
  }
  return best;
}

/// `mixture` with the inputs of a few outputs, or of all, dealt out again at random.
Mixture shaken(const Source& source, Mixture mixture, std::size_t cap, SearchRandom& random) {
  mixture.resize(cap);
  std::vector<std::size_t> chosen(cap);
  std::iota(chosen.begin(), chosen.end(), 0);
  random.shuffle(chosen);
  chosen.resize(std::min(cap, 2 + random.below(cap)));
  Sparse masses;
  for (const std::size_t output : chosen) {
    masses = added(std::move(masses), std::exchange(mixture[output], {}));
  }
  // Inputs that tell the same of the target must stay together, or the outputs would all be alike.
  std::map<std::uint32_t, std::size_t> place_of;
  for (const Entry& input : masses) {
    const std::uint32_t kind = source.has_target() && source.targets[input.index].size() == 1
                                   ? source.targets[input.index].front().index
                                   : input.index + static_cast<std::uint32_t>(source.target_values);
    mixture[place_of.try_emplace(kind, chosen[random.below(chosen.size())]).first->second]
        .push_back(input);
  }
  std::erase(mixture, Sparse{});
  return mixture;
}

}  // namespace

Mixture merged_down(const Source& source, Mixture mixture, std::size_t cap) {
  const auto loss = [&](const Sparse& output) { return sum(output) * uncertainty(source, output); };
  std::multimap<double, Sparse> by_mass;
  for (Sparse& output : mixture) {
    if (const double mass = sum(output); mass > 0) {
      by_mass.emplace(mass, std::move(output));
    }
  }
  while (by_mass.size() > cap) {
    const Sparse lightest = std::move(by_mass.extract(by_mass.begin()).mapped());
    const std::size_t partners = std::clamp<std::size_t>(30'000 / by_mass.size(), 2, 200);
    auto best = by_mass.begin();
    double least = HUGE_VAL;
    auto other = by_mass.begin();
    for (std::size_t tried = 0; tried < partners && other != by_mass.end(); ++tried, ++other) {
      if (const double more = loss(added(other->second, lightest)) - loss(other->second);
          more < least) {
        best = other;
        least = more;
      }
    }
    Sparse merged = added(std::move(by_mass.extract(best).mapped()), lightest);
    const double mass = sum(merged);
    by_mass.emplace(mass, std::move(merged));
  }
  mixture.clear();
  for (auto& [mass, output] : by_mass) {
    mixture.push_back(std::move(output));
  }
  return mixture;
}

Mixture with_few_outputs(const Source& source, const Regions& regions, Mixture guess,
                         std::size_t cap, Control& control) {
  constexpr double kMostFailures = 100;
  guess = merged_down(source, std::move(guess), cap);
  Mixture best{to_sparse(source.mass)};
  if (!regions.aimed.limits_each_output() || is_accepted(source, regions.accepted, guess)) {
    best = guess;
  }
  if (cap == 1 || cap * source.inputs() > kMostTangentEntries) {
    return best;
  }
  // No mechanism of so few outputs leaves less.
  const double floor = std::max(target_entropy(source) - std::log(static_cast<double>(cap)),
                                uncertainty(source, identity_mixture(source)));
  Budget budget(control, control.effort() * kFewOutputsWork);
  ValueSearch search(source, regions);
  SearchRandom random(cap);
  for (int failures = 0; failures < control.effort() * kMostFailures && !budget.exhausted() &&
                         uncertainty(source, best) > floor + kClosedGap;) {
    Mixture found = descended(source, std::move(guess), search, budget);
    const double before = uncertainty(source, best);
    if (!found.empty()) {
      keep_better(source, best, std::move(found));
    }
    failures = uncertainty(source, best) < before - 1e-6 ? 0 : failures + 1;
    guess = shaken(source, best, std::max(std::min(cap, source.inputs()), best.size()), random);
  }
  return best;
}

}  // namespace leakbound
