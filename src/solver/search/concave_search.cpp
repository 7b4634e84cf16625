#include "solver/search/concave_search.h"

#include <algorithm>

namespace leakbound {
namespace {

// Once the chords miss the entropy by less than this, splitting further cannot help.
constexpr double kExactEnough = 1e-8;

}  // namespace

ConcaveSearch::ConcaveSearch(const Polytope& polytope, const Prices& prices, std::size_t secrets,
                             std::optional<std::size_t> anchor)
    : polytope_(polytope),
      anchor_(anchor),
      linear_(polytope.costs_at(prices)),
      cost_(polytope.stride),
      room_(polytope.rows),
      simplex_(polytope),
      root_{polytope.lower, polytope.upper, cost_, cost_} {
  for (std::size_t j = 0; j < polytope.variables; ++j) {
    if (polytope.entropy_scale[j] > 0) {
      concave_.push_back(j);
      set_range(root_, j, 0, 1);
    }
  }
  if (anchor) {
    // The minimum is at a posterior with no more inputs than there are secret values, so its
    // likeliest input has at least this share.
    const double least = 1 / static_cast<double>(std::min(secrets, polytope.inputs));
    set_range(root_, *anchor, (1 - 1e-12) * least / polytope.input_scale[*anchor], 1);
  }
}

void ConcaveSearch::set_range(Box& box, std::size_t variable, double lower, double upper) {
  box.lower[variable] = lower;
  box.upper[variable] = upper;
  const double scale = polytope_.entropy_scale[variable];
  const double at_lower = entropy_term(lower * scale);
  // On a very short range the chord's slope is mostly rounding, and a flat line is as good.
  const double at_upper = entropy_term(upper * scale);
  const bool is_short = !(upper - lower > 1e-10 * upper);
  box.slope[variable] = is_short ? 0 : (at_upper - at_lower) / (upper - lower);
  box.intercept[variable] =
      is_short ? std::min(at_lower, at_upper) : at_lower - box.slope[variable] * lower;
  work_ += 15;
}

// Applies what follows from each row alone, and from the anchor's being the largest.
// Returns false when nothing is left of the box.
bool ConcaveSearch::propagate(Box& box) {
  const std::vector<double>& scale = polytope_.entropy_scale;
  constexpr double kOutward = 1e-14;
  if (!anchor_) {
    return true;
  }
  double largest = 0;
  for (const std::size_t j : concave_) {
    largest = std::max(largest, box.lower[j] * scale[j]);
  }
  const double needed = (largest - kOutward) / scale[*anchor_];
  if (needed > box.lower[*anchor_]) {
    set_range(box, *anchor_, needed, box.upper[*anchor_]);
  }
  // Each row has only so much room left once every variable is where it adds least.
  std::fill(room_.begin(), room_.end(), kOutward);
  for (std::size_t j = 0; j < polytope_.first_row_variable(); ++j) {
    const bool adds_nothing =
        j < polytope_.inputs && box.lower[j] == 0 && polytope_.inputs_only_add;
    for (std::size_t i = 0; !adds_nothing && i < polytope_.rows; ++i) {
      const double entry = polytope_.row(i)[j];
      room_[i] += std::max(entry * box.lower[j], entry * box.upper[j]);
    }
  }
  for (std::size_t i = 0; i < polytope_.rows; ++i) {
    room_[i] += box.upper[polytope_.first_row_variable() + i];
    if (room_[i] <= 0) {
      return false;
    }
    room_[i] = -1 / room_[i];
  }
  largest_products(polytope_.row(0), room_, polytope_.stride, cost_.data());
  const double ceiling = box.upper[*anchor_] * scale[*anchor_] + kOutward;
  for (const std::size_t j : concave_) {
    const double wanted = 0.95 * box.upper[j];
    if ((wanted - box.lower[j]) * cost_[j] > 1 || wanted * scale[j] > ceiling) {
      set_range(box, j, box.lower[j], std::min(box.lower[j] + 1 / cost_[j], ceiling / scale[j]));
    }
    if (box.lower[j] > box.upper[j]) {
      return false;
    }
  }
  work_ += static_cast<double>(polytope_.matrix.size()) / 4;
  return true;
}

// A lower bound on the discounted reduced cost over the box.
double ConcaveSearch::relax(const Box& box) {
  double constant = anchor_ ? 0 : discount_;
  for (std::size_t j = 0; j < polytope_.variables; ++j) {
    cost_[j] = linear_[j] + box.slope[j];
    constant += box.intercept[j];
  }
  if (anchor_) {
    cost_[*anchor_] += discount_ * polytope_.input_scale[*anchor_];
  }
  work_ += 150 + 8 * static_cast<double>(polytope_.variables);
  return constant + simplex_.minimise(cost_, box.lower, box.upper, -constant);
}

// Cuts off the values of each variable that alone would lift the bound by more than `room`.
void ConcaveSearch::tighten(Box& box, double room) {
  for (const std::size_t j : concave_) {
    const double rate = simplex_.reduced_costs()[j];
    if (std::abs(rate) * (box.upper[j] - box.lower[j]) * 0.9 <= room) {
      continue;
    }
    if (rate > 0) {
      set_range(box, j, box.lower[j], box.lower[j] + room / rate);
    } else {
      set_range(box, j, box.upper[j] + room / rate, box.upper[j]);
    }
  }
}

double ConcaveSearch::least_anchor_share(const Box& box) const {
  return anchor_ ? box.lower[*anchor_] * polytope_.input_scale[*anchor_] : 1;
}

// A larger discount keeps closed every box that a smaller one closed.
void ConcaveSearch::raise_discount(double shortfall, double anchor_share) {
  discount_ += shortfall / anchor_share;
}

// Closes the box, or says where to split it.
std::optional<ConcaveSearch::Split> ConcaveSearch::examine(Box& box) {
  if (!propagate(box)) {
    return std::nullopt;
  }
  const double bound = relax(box);
  if (bound >= 0) {
    return std::nullopt;
  }
  const std::vector<double>& point = simplex_.point();
  double total_error = 0;
  double largest_error = 0;
  Split split{};
  for (const std::size_t j : concave_) {
    // Without a solution to go by, split where the chord is worst.
    const double at = simplex_.solved() ? point[j] : (box.lower[j] + box.upper[j]) / 2;
    if (at > box.lower[j] && at < box.upper[j]) {
      const double error =
          entropy_term(at * polytope_.entropy_scale[j]) - box.slope[j] * at - box.intercept[j];
      total_error += error;
      // Ruling out an input that need not appear only brings in the next like it, so the others,
      // and above all the anchor, are split first.
      const double priority = box.lower[j] > 0 ? 3 : 1;
      const double weighted = error * (j == anchor_ ? 2 * priority : priority);
      if (weighted > largest_error) {
        largest_error = weighted;
        split = {j, at};
      }
    }
  }
  if (simplex_.solved() && bound + total_error < -kExactEnough) {
    counterexamples_.push_back(simplex_.posterior());
    raise_discount(kExactEnough * 4 - bound - total_error,
                   anchor_ ? point[*anchor_] * polytope_.input_scale[*anchor_] : 1);
  }
  if (total_error < kExactEnough) {
    raise_discount(std::max(-relax(box), 0.0), least_anchor_share(box));
    return std::nullopt;
  }

  tighten(box, -bound);
  split.at = std::clamp(split.at, box.lower[split.variable], box.upper[split.variable]);
  return split;
}

double ConcaveSearch::first_discount() {
  discount_ = 0;
  Box box = root_;
  // Newton's method on the discount: the bound is concave in it, and rises at the anchor's share.
  for (int step = 0; step < 4; ++step) {
    const double bound = propagate(box) ? relax(box) : 0;
    if (bound >= 0) {
      break;
    }
    const bool last = step == 3 || !anchor_ || !simplex_.solved();
    raise_discount(kExactEnough - bound,
                   last ? least_anchor_share(box)
                        : simplex_.point()[*anchor_] * polytope_.input_scale[*anchor_]);
  }
  return discount_;
}

std::optional<double> ConcaveSearch::prove(double discount, Budget& budget,
                                           const std::function<void(double)>& on_work) {
  constexpr double kWorkPerReport = 1e8;
  double told = budget.spent();
  discount_ = discount;
  // Boxes above `open` are kept for their memory.
  std::vector<Box> stack{root_};
  for (std::size_t open = 1; open > 0;) {
    const auto split = examine(stack[open - 1]);
    budget.spend(take_work());
    if (budget.spent() - told >= kWorkPerReport) {
      on_work(budget.spent() - std::exchange(told, budget.spent()));
    }
    if (budget.exhausted() || !std::isfinite(discount_)) {
      return std::nullopt;
    }
    if (!split) {
      --open;
      continue;
    }
    stack.resize(std::max(stack.size(), open + 1));
    Box& below = stack[open - 1];
    Box& above = stack[open++] = below;
    const std::size_t j = split->variable;
    set_range(above, j, split->at, above.upper[j]);
    set_range(below, j, below.lower[j], split->at);
  }
  return discount_;
}

double ConcaveSearch::take_work() { return std::exchange(work_, 0) + simplex_.take_work(); }

}  // namespace leakbound
