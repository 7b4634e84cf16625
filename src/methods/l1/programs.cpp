// The paper's singular vectors cancel, which leaves the inverse of P(S|Y) on each basis, so none
// is computed. The program for "weighted-l1" has no error margin: an output of probability near
// epsilon can lie far from its basis's own posterior, so the error is of the order of epsilon.

#include "methods/l1/programs.h"

#include <fmt/format.h>

#include <algorithm>

#include "methods/l1/geometry.h"
#include "solver/core/mending.h"
#include "solver/regions/criterion_regions.h"
#include "solver/weighted_l1/regrouping.h"

namespace leakbound {
namespace l1 {
namespace {

constexpr std::size_t kMostRows = 30'000;
constexpr std::size_t kMostOutputs = 1000;
constexpr double kMostMultisets = 200'000;
constexpr double kWork = 4e10;

bool has_too_many_multisets(std::size_t bases, std::size_t outputs) {
  return combinations(static_cast<double>(bases + outputs - 1), static_cast<double>(outputs)) >
         kMostMultisets;
}

[[noreturn]] void give_up(const L1Geometry& geometry, const Budget& budget) {
  if (budget.exhausted()) {
    throw Unmet(budget.control().was_stopped() ? "more time than it was given"
                                               : "more work than this effort allows");
  }
  throw Unmet(
      geometry.degenerate
          ? "a source that is not degenerate, since the bases of this one cannot make up P(Y)"
          : "a linear program that has a solution, and none was found at this epsilon and "
            "number of outputs");
}

// Copies of one basis can share its output equally, so they act as one slot with all their
// allowances. The search settles how many copies each basis gets, one basis at a time. Letting the
// unsettled ones pool what is left is a relaxation, which rules most multisets out unseen.
class MultisetSearch {
 public:
  MultisetSearch(const Source& source, const L1Geometry& geometry, double level, Budget& budget)
      : source_(source), bases_(geometry.bases), level_(level), budget_(budget) {}

  std::optional<Filling> run(std::size_t outputs) {
    // It is where the search starts, and has no solution when no multiset has one.
    if (!fill_with(outputs, Precision::kCostOnly)) {
      return std::nullopt;
    }
    settle_next(outputs);
    if (budget_.exhausted() || best_.empty()) {
      return std::nullopt;
    }
    copies_ = best_;
    std::optional<Filling> filling = fill_with(0, Precision::kFull);
    if (filling) {
      filling->outputs = shared_out(filling->outputs);
    }
    return filling;
  }

 private:
  std::optional<Filling> fill_with(std::size_t pooled, Precision precision) {
    std::vector<Slot> slots;
    std::vector<Allowance> allowances{{.fixed = level_ * static_cast<double>(pooled)}};
    for (std::size_t b = 0; b < bases_.size(); ++b) {
      if (b < copies_.size() && copies_[b] > 0) {
        slots.push_back({&bases_[b], allowances.size()});
        allowances.push_back({.fixed = level_ * static_cast<double>(copies_[b])});
      } else if (b >= copies_.size() && pooled > 0) {
        slots.push_back({&bases_[b], 0});
      }
    }
    return fill(source_, slots, allowances, precision, budget_);
  }

  void settle_next(std::size_t left) {
    constexpr double kTie = 1e-11;
    const bool is_last = copies_.size() + 1 == bases_.size();
    std::vector<std::pair<double, std::size_t>> choices;
    copies_.push_back(0);
    for (std::size_t k = is_last ? left : 0; k <= left && !budget_.exhausted(); ++k) {
      copies_.back() = k;
      if (const auto relaxed = fill_with(left - k, Precision::kCostOnly)) {
        choices.emplace_back(relaxed->cost, k);
      }
    }
    std::ranges::sort(choices);
    for (const auto& [cost, k] : choices) {
      copies_.back() = k;
      if (cost < best_cost_ - kTie && k == left) {
        best_ = copies_;
        best_cost_ = cost;
      } else if (cost < best_cost_ - kTie) {
        settle_next(left - k);
      }
    }
    copies_.pop_back();
  }

  // Splits each slot's output into no more copies than the bound needs.
  [[nodiscard]] Mixture shared_out(const Mixture& slots) const {
    std::vector<std::size_t> allowed = copies_;
    std::erase(allowed, 0);
    Mixture outputs;
    for (std::size_t u = 0; u < slots.size(); ++u) {
      if (!slots[u].empty()) {
        const double needed = std::ceil(weighted_distance(source_, slots[u]) / (level_ + 1e-13));
        const double copies = std::clamp(needed, 1.0, static_cast<double>(allowed[u]));
        outputs.insert(outputs.end(), static_cast<std::size_t>(copies),
                       scaled(slots[u], 1 / copies));
      }
    }
    return outputs;
  }

  const Source& source_;
  const std::vector<L1Basis>& bases_;
  double level_;
  Budget& budget_;
  std::vector<std::size_t> copies_;
  std::vector<std::size_t> best_;
  double best_cost_ = HUGE_VAL;
};

L1Mechanism mechanism_of(const Source& source, const Filling& filling) {
  const double entropy = target_entropy(source);
  L1Mechanism mechanism{
      .kernel = {},
      .approximation_bits = (entropy - filling.cost) / kNatsPerBit,
      .information_bits = (entropy - uncertainty(source, filling.outputs)) / kNatsPerBit};
  // Where the two are equal, rounding could put them out of order.
  mechanism.approximation_bits = std::min(mechanism.approximation_bits, mechanism.information_bits);
  for (const Sparse& output : filling.outputs) {
    std::vector<double>& row = mechanism.kernel.emplace_back(source.inputs());
    for (const auto& [y, mass] : output) {
      row[y] = mass / source.mass[y];
    }
  }
  return mechanism;
}

}  // namespace

Filling solve_strong(const Source& source, const L1Geometry& geometry, double epsilon,
                     Control& control) {
  const std::size_t most_bases = kMostRows / (source.secrets() + 1);
  if (geometry.bases.size() > most_bases) {
    throw Unmet(
        fmt::format("at most {} bases, and this source has {}", most_bases, geometry.bases.size()));
  }
  const Regions regions = regions_of({.name = "l1", .epsilon = epsilon});
  Budget budget(control, kWork * control.effort());
  std::optional<Filling> filling =
      fill_every_basis(source, geometry.bases, regions.aimed.level, budget);
  if (!filling) {
    give_up(geometry, budget);
  }
  Mixture& outputs = filling->outputs;
  std::erase(outputs, Sparse{});
  outputs = with_exact_marginal(source, std::move(outputs));
  // The program's tolerance is absolute, so an output of almost no probability can be anywhere.
  const auto outside = outputs_outside(source, regions.accepted, outputs);
  outputs = with_failures_merged(source, regions.accepted, std::move(outputs), outside, false);
  return std::move(*filling);
}

Filling solve_multisets(const Source& source, const L1Geometry& geometry, double epsilon,
                        std::size_t max_outputs, Control& control) {
  if (max_outputs > kMostOutputs) {
    throw Unmet(
        fmt::format("a cap of at most {} outputs, and it is {}", kMostOutputs, max_outputs));
  }
  if (has_too_many_multisets(geometry.bases.size(), max_outputs)) {
    throw Unmet(
        fmt::format("at most {} multisets of bases, and there are more ways to give {} "
                    "outputs one of {} bases each",
                    kMostMultisets, max_outputs, geometry.bases.size()));
  }
  const double level = region_of({.name = "weighted-l1", .epsilon = epsilon}, kDesignMargin).level;
  Budget budget = Budget::silent(control, kWork * control.effort());
  std::optional<Filling> filling = MultisetSearch(source, geometry, level, budget).run(max_outputs);
  if (!filling) {
    give_up(geometry, budget);
  }
  filling->outputs = with_exact_marginal(source, std::move(filling->outputs));
  return std::move(*filling);
}

std::optional<Mixture> weighted_mechanism_if_any(const Source& source, double epsilon,
                                                 std::size_t max_outputs, Control& control) {
  if (source.has_target() || max_outputs > kMostOutputs ||
      max_outputs * source.secrets() < source.inputs() || control.should_stop()) {
    return std::nullopt;
  }
  std::size_t most_bases = 1;
  while (!has_too_many_multisets(most_bases + 1, max_outputs)) {
    ++most_bases;
  }
  try {
    return solve_multisets(source, geometry_of(source, most_bases), epsilon, max_outputs, control)
        .outputs;
  } catch (const Unmet&) {
    return std::nullopt;
  }
}

}  // namespace l1

L1Mechanism l1_linear_program(const Matrix& joint, double epsilon, const DesignOptions& options) {
  l1::check_bound("epsilon", epsilon);
  const Source source = l1::checked_source(joint);
  validate(options);
  Control control(options);
  return l1::mechanism_of(source,
                          l1::solve_strong(source, l1::geometry_of(source), epsilon, control));
}

L1Mechanism weighted_l1_linear_program(const Matrix& joint, double epsilon,
                                       std::optional<std::size_t> max_outputs,
                                       const DesignOptions& options) {
  l1::check_bound("epsilon", epsilon);
  const Source source = l1::checked_source(joint);
  const std::size_t cap = l1::checked_cap(max_outputs.value_or(source.inputs()));
  validate(options);
  Control control(options);
  return l1::mechanism_of(
      source, l1::solve_multisets(source, l1::geometry_of(source), epsilon, cap, control));
}

}  // namespace leakbound
