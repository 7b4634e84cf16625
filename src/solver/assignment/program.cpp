#include "solver/assignment/program.h"

#include <algorithm>
#include <tuple>

namespace leakbound {
namespace {

using Method = LinearProgram::Method;

constexpr std::size_t kFirstMoves = 6;
constexpr int kLongestStall = 60;
// A larger program starts with the first-order method.
constexpr std::size_t kMostSimplexRows = 500;
constexpr std::size_t kFirstSteps = 100;
constexpr int kMostRoughRounds = 30;
constexpr double kRoughGap = 1e-3;
constexpr double kRefutedGap = 0.1;
// The solver counts the cost so far as this much, which makes its tolerance on costs the tighter.
constexpr double kCostSize = 100;
// Cover the rounding in one term of a short sum, and in a sum over all inputs.
constexpr double kTermError = 4e-16;
constexpr double kLongSumError = 1e-10;

class FreeMoves : public MoveCosts {
 public:
  explicit FreeMoves(const MoveCosts& costs) : costs_(&costs) {}

  [[nodiscard]] std::size_t outputs() const override { return costs_->outputs(); }
  [[nodiscard]] double of(Move move) const override { return waived(costs_->of(move)); }
  void fill(std::uint32_t input, std::span<double> costs) const override {
    costs_->fill(input, costs);
    std::transform(costs.begin(), costs.end(), costs.begin(), waived);
  }

 private:
  static double waived(double cost) { return cost == kForbidden ? kForbidden : 0; }

  const MoveCosts* costs_;
};

}  // namespace

AssignmentProgram::AssignmentProgram(const Source& source, const Demands& demands,
                                     const Mixture& start, Goal goal)
    : layout_(source, demands, start.size(), goal),
      program_(layout_.all_rows()),
      variables_(layout_, program_, start) {}

// For any multipliers, the expected cost is at least the mean of each input's least net cost, plus
// the mass rows' right-hand sides at their prices, less the model's allowances.
AssignmentProgram::Pricing AssignmentProgram::price(const MoveCosts& costs, double& lower_bound,
                                                    Budget& budget) {
  const std::size_t secrets = layout_.source.secrets();
  const auto duals = program_.duals();
  const double shared_dual = duals[layout_.shared_row()];
  Pricing pricing;
  Multipliers multipliers{.links = {secrets, std::vector<double>(layout_.outputs)},
                          .offsets = std::vector<double>(layout_.outputs),
                          .thresholds = {}};
  std::vector<double> largest_links(secrets);
  const double rounding = kTermError * static_cast<double>(8 + secrets);
  long double constant = 0;
  for (std::size_t v = 0; v < layout_.outputs; ++v) {
    const auto block = duals.subspan(layout_.row_of(v, 0), layout_.model.rows().size());
    std::vector<double> own(block.begin(), block.end());
    double mass_dual = layout_.output_mass.empty() ? 0 : duals[layout_.mass_row(v)];
    mass_dual = layout_.goal != Goal::kLeastCost ? std::min(mass_dual, 0.0) : mass_dual;
    double magnitude = std::abs(mass_dual);
    for (std::size_t s = 0; s < secrets; ++s) {
      own[s] += layout_.model.link_padding(s);
      multipliers.links[s][v] = (own[s] + rounding * std::abs(own[s])) * cost_unit_;
      largest_links[s] = std::max(largest_links[s], std::abs(own[s]));
      magnitude += std::abs(own[s]);
    }
    auto price = layout_.model.price({own, shared_dual});
    magnitude += std::abs(price.floor);
    multipliers.offsets[v] = (price.floor - mass_dual - rounding * magnitude) * cost_unit_;
    constant +=
        (layout_.output_mass.empty() ? 0 : mass_dual * layout_.output_mass[v]) - price.allowance;
    for (auto& piece : price.pieces) {
      pricing.pieces.push_back(layout_.placed(v, std::move(piece.column)));
    }
  }
  constant -= layout_.model.shared_allowance(shared_dual, largest_links);
  for (std::size_t x = 0; x < layout_.source.inputs(); ++x) {
    multipliers.thresholds.push_back((duals[x] - 2 * LinearProgram::kTolerance) * cost_unit_ /
                                     (layout_.source.mass[x] * layout_.scale));
  }

  PricedMoves priced =
      price_moves(layout_.source, costs, multipliers, variables_.known_moves(), round_++);
  budget.spend(pricing_work(layout_.source, layout_.outputs) +
               static_cast<double>(layout_.outputs * secrets) *
                   (static_cast<double>(2 * secrets) + (layout_.model.is_curved() ? 1500 : 50)));
  long double bound = constant * cost_unit_;
  for (std::size_t x = 0; x < layout_.source.inputs(); ++x) {
    bound += std::min(layout_.source.mass[x] * priced.least[x], layout_.unplaced_cost(x));
  }
  if (std::isfinite(bound)) {
    lower_bound = std::max(lower_bound, static_cast<double>(bound) * (1 - kLongSumError));
  }
  pricing.moves = std::move(priced.improving);
  return pricing;
}

// Pricing needs only rough duals, so most moves can be found without the simplex method.
void AssignmentProgram::approach(const MoveCosts& costs, const Target& target, Result& result,
                                 Budget& budget) {
  const bool can_settle = 2 * program_.basis_work() < budget.left();
  Budget stage(budget.control(), budget.left() * (can_settle ? 0.5 : 1));
  const double last_steps_work = stage.left() / 3;
  std::size_t steps = kFirstSteps;
  for (int round = 0; round < kMostRoughRounds && stage.left() > last_steps_work; ++round) {
    steps = kFirstSteps * (1 + round / 3);
    variables_.set_costs(costs, cost_unit_);
    program_.approach(steps, stage);
    const double cost = variables_.current_cost(costs);
    const Pricing pricing = price(costs, result.lower_bound, stage);
    if (stage.exhausted() || pricing.moves.empty() ||
        std::abs(cost - result.lower_bound) <= kRoughGap * cost) {
      break;
    }
    variables_.drop_idle();
    variables_.add_moves(pricing.moves);
    variables_.add_pieces(pricing.pieces);
  }
  variables_.set_costs(costs, cost_unit_);
  program_.approach(steps * (can_settle ? 4 : 100), stage);
  result.rough = variables_.mixture_of(program_.values());
  std::ignore = price(costs, result.lower_bound, stage);
  cost_unit_ = std::max(variables_.current_cost(costs), target.typical_cost) / kCostSize;
  budget.spend(stage.spent());
}

bool AssignmentProgram::settle(Method method, const MoveCosts& costs, const Target& target,
                               Result& result, Budget& budget) {
  double cost_at_last_drop = kForbidden;
  double gap_at_last_progress = kForbidden;
  int stalls = 0;
  while (true) {
    variables_.set_costs(costs, cost_unit_);
    if (!program_.solve(std::exchange(method, Method::kPrimal), budget)) {
      return false;
    }
    const double cost = variables_.current_cost(costs);
    result.settled = variables_.mixture_of(program_.values());
    const Pricing pricing = price(costs, result.lower_bound, budget);
    const double size = std::max(cost, target.typical_cost);
    const bool rescale = std::abs(std::log2(size / kCostSize / cost_unit_)) > 3;
    // The solver can refuse what pricing offers when the gain is at the edge of its tolerance.
    const double gap = cost - result.lower_bound;
    stalls = gap < 0.99 * gap_at_last_progress ? 0 : stalls + 1;
    gap_at_last_progress = stalls == 0 ? gap : gap_at_last_progress;
    // Once it is proven that not all can be placed, a rough idea of what is left over is enough.
    const bool is_refuted = layout_.goal == Goal::kPlaceAll && gap < kRefutedGap * cost;
    if (gap <= target.gap * size || is_refuted || stalls == kLongestStall ||
        (pricing.moves.empty() && pricing.pieces.empty() && !rescale)) {
      return true;
    }
    cost_unit_ = rescale ? size / kCostSize : cost_unit_;
    // Dropping only after progress rules out a cycle.
    if (cost < cost_at_last_drop - target.gap * size) {
      cost_at_last_drop = cost;
      variables_.release_first_moves();
      variables_.drop_idle();
    }
    variables_.add_moves(pricing.moves);
    variables_.add_pieces(pricing.pieces);
  }
}

AssignmentProgram::Result AssignmentProgram::minimise(const MoveCosts& given, const Target& target,
                                                      Budget& budget) {
  const FreeMoves free_moves(given);
  const MoveCosts& costs = layout_.goal == Goal::kLeastCost ? given : free_moves;
  Result result;
  if (budget.exhausted()) {
    return result;
  }
  Method method = Method::kPrimal;
  if (!std::exchange(begun_, true)) {
    variables_.add_moves(cheapest_moves(layout_.source, costs, kFirstMoves));
    budget.spend(2 * pricing_work(layout_.source, layout_.outputs));
    cost_unit_ = target.typical_cost;
    variables_.choose_first_basis(costs);
    method = Method::kDual;
    if (program_.rows() > kMostSimplexRows) {
      approach(costs, target, result, budget);
      method = Method::kFromValues;
    } else {
      cost_unit_ /= kCostSize;
    }
  }
  if (!settle(method, costs, target, result, budget) && target.persist && !result.rough &&
      !budget.exhausted()) {
    cost_unit_ = target.typical_cost;
    program_.forget_solution();
    approach(costs, target, result, budget);
    settle(Method::kFromValues, costs, target, result, budget);
  }
  return result;
}

Mixture AssignmentProgram::refined_mixture(Budget& budget) const {
  return variables_.mixture_of(program_.refined_values(budget));
}

}  // namespace leakbound
