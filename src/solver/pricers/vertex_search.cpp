#include "solver/pricers/vertex_search.h"

#include <algorithm>
#include <numeric>

#include "solver/polytope/boxed_simplex.h"

namespace leakbound {
namespace {

// A step along one variable's edge, as far as the bounds allow.
struct Step {
  std::size_t variable;
  double length;                       // Signed.
  std::optional<std::size_t> leaving;  // The row that blocks it, unless its own bound does.
};

class VertexWalk {
 public:
  VertexWalk(const Polytope& polytope, const Prices& prices, const Sparse& start)
      : polytope_(polytope),
        tableau_(polytope),
        point_(polytope.point_of(start)),
        cost_(polytope.stride),
        direction_(polytope.stride),
        range_(polytope.stride),
        scores_(polytope.stride),
        rows_(polytope.rows) {
    set_prices(prices);
    for (std::size_t j = 0; j < polytope.variables; ++j) {
      range_[j] = polytope.upper[j] - polytope.lower[j];
      set_direction(j);
    }
    charge(2);
    // On any line through the start, the concave cost is no higher at one of the two ends.
    for (std::size_t j = 0; j < polytope.first_row_variable(); ++j) {
      if (point_[j] > 0) {
        const Step up = step_along(j, 1);
        const Step down = step_along(j, -1);
        take(change_by(up) <= change_by(down) ? up : down);
      }
    }
  }

  /// Moves to the best neighbour, if that is an improvement.
  bool descend() {
    score();
    // A basic variable cannot move, so its score is that of staying.
    const double here = scores_[tableau_.basic(0)];
    // Unlike min_element, this has no branch to mispredict.
    const double best = std::accumulate(scores_.begin(), scores_.end(), here,
                                        [](double a, double b) { return std::min(a, b); });
    if (!(best < here - kWorthAdding / 10)) {
      return false;
    }
    const std::size_t variable = std::ranges::find(scores_, best) - scores_.begin();
    take(step_along(variable, direction_[variable]));
    return true;
  }

  void set_prices(const Prices& prices) { cost_ = polytope_.costs_at(prices); }

  /// Descends to a local minimum, and returns the number of steps.
  int settle() {
    constexpr int kLongestWalk = 100;
    int steps = 0;
    while (steps < kLongestWalk && descend()) {
      ++steps;
    }
    return steps;
  }

  Sparse posterior() {
    tableau_.refine(point_);
    charge(1);
    return polytope_.posterior_of(point_);
  }

  [[nodiscard]] double work() const { return work_; }

 private:
  void charge(double per_entry) {
    work_ += 300 + per_entry * static_cast<double>(polytope_.matrix.size());
  }

  [[nodiscard]] double room(std::size_t variable, bool below) const {
    return std::max(below ? point_[variable] - polytope_.lower[variable]
                          : polytope_.upper[variable] - point_[variable],
                    0.0);
  }

  void score() {
    for (std::size_t i = 0; i < polytope_.rows; ++i) {
      const std::size_t j = tableau_.basic(i);
      rows_[i] = {tableau_.row(i), point_[j], room(j, true),
                  room(j, false),  cost_[j],  polytope_.entropy_scale[j]};
    }
    score_neighbours(rows_,
                     {polytope_.stride, direction_.data(), range_.data(), cost_.data(),
                      polytope_.entropy_scale.data()},
                     scores_.data());
    charge(3);
  }

  void set_direction(std::size_t variable) {
    const double inward = point_[variable] == polytope_.lower[variable] ? 1 : -1;
    direction_[variable] = tableau_.is_basic(variable) || range_[variable] == 0 ? 0 : inward;
  }

  // Harris's ratio test: of the rows that block at almost the same point, take the steadiest pivot.
  [[nodiscard]] Step step_along(std::size_t variable, double direction) const {
    constexpr double kOvershoot = 1e-14;
    const double own_room = room(variable, direction < 0);
    double limit = own_room;
    for (std::size_t i = 0; i < polytope_.rows; ++i) {
      const double fall = tableau_.at(i, variable) * direction;
      if (std::abs(fall) > kLeastPivot) {
        limit = std::min(limit, (room(tableau_.basic(i), fall > 0) + kOvershoot) / std::abs(fall));
      }
    }
    Step step{variable, direction * own_room, std::nullopt};
    double steadiest = kLeastPivot;
    for (std::size_t i = 0; limit < own_room && i < polytope_.rows; ++i) {
      const double fall = tableau_.at(i, variable) * direction;
      const double row_room = room(tableau_.basic(i), fall > 0);
      if (std::abs(fall) > steadiest && row_room <= limit * std::abs(fall)) {
        steadiest = std::abs(fall);
        step = {variable, direction * row_room / steadiest, i};
      }
    }
    return step;
  }

  // The cost after the step, up to a constant that is the same for both directions.
  [[nodiscard]] double change_by(const Step& step) const {
    const auto cost_of = [&](std::size_t j, double change) {
      return change * cost_[j] + entropy_term((point_[j] + change) * polytope_.entropy_scale[j]);
    };
    double total = cost_of(step.variable, step.length);
    for (std::size_t i = 0; i < polytope_.rows; ++i) {
      total += cost_of(tableau_.basic(i), -step.length * tableau_.at(i, step.variable));
    }
    return total;
  }

  void take(const Step& step) {
    tableau_.move(point_, step.variable, step.length);
    const std::size_t stopped = step.leaving ? tableau_.basic(*step.leaving) : step.variable;
    const bool at_lower = room(stopped, true) <= room(stopped, false);
    point_[stopped] = at_lower ? polytope_.lower[stopped] : polytope_.upper[stopped];
    if (step.leaving) {
      tableau_.pivot(*step.leaving, step.variable);
    }
    set_direction(step.variable);
    set_direction(stopped);
    charge(0.3);
  }

  const Polytope& polytope_;
  Tableau tableau_;
  std::vector<double> point_;
  std::vector<double> cost_;
  std::vector<double> direction_;
  std::vector<double> range_;
  std::vector<double> scores_;
  std::vector<BasicRow> rows_;
  double work_ = 0;
};

}  // namespace

VertexSearch::VertexSearch(const Source& source, const Region& region, unsigned threads)
    : LocalSearch(source, threads),
      source_(source),
      region_(region),
      polytope_(source, region, Polytope::Fit::kInside) {
  // Under a huge epsilon, the least lift of a rare value could be lost in rounding.
  for (std::size_t j = polytope_.first_row_variable(); j < polytope_.variables; ++j) {
    if (region.lowest < 1e-4 && polytope_.lower[j] >= 0) {
      polytope_.lower[j] = std::max(polytope_.lower[j], 1e-13);
    }
  }
}

double VertexSearch::search(const Prices& prices, const Prices* detour, const Sparse& start,
                            SearchRandom& /*random*/, std::vector<Candidate>& found) const {
  VertexWalk walk(polytope_, detour != nullptr ? *detour : prices, start);
  const auto offer = [&] {
    Sparse posterior = walk.posterior();
    const double cost = reduced_cost(source_, region_, prices, posterior);
    if (!posterior.empty() && cost < -kWorthAdding) {
      found.push_back({std::move(posterior), cost});
    }
  };
  if (detour != nullptr) {
    walk.settle();
    walk.set_prices(prices);
  }
  // Many walks end at the same few vertices, while first steps differ and suit the master's basis.
  const bool moved = walk.descend();
  offer();
  if (moved && walk.settle() > 0) {
    offer();
  }
  return walk.work();
}

}  // namespace leakbound
