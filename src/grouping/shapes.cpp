// Groups are cut from the table one at a time. Whole rows cannot match the table's mix exactly, so
// each group leaves the rest with a surplus of some secret values, and later groups use it up. Each
// group is the smallest that is allowed, keeps every surplus small, and leaves a rest that would be
// allowed as one last group.

#include "grouping/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "base/wording.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

/// How far the rest may drift from the table's mix. More allows smaller groups at first, and can
/// need a large one at the end, so each of kDrifts is tried.
struct Drift {
  /// In rows of any one value.
  double most_surplus;
  /// The rest must still be allowed if it is taken so many times as far from the table's mix.
  double stretch;
};
constexpr std::array<Drift, 4> kDrifts = {{{1, 2}, {1, 1}, {2, 1}, {4, 1}}};
/// How much of the surplus a group tries to use up. All of it may take the group past its bound.
constexpr std::array<double, 4> kSurplusShares = {1, 0.5, 0.2, 0};

std::size_t rows_in(std::span<const std::uint32_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{0});
}

class ShapeCutter {
 public:
  ShapeCutter(const ShapeRule& rule, Drift drift)
      : rule_(rule), drift_(drift), rest_(rule.rows()), rest_rows_(rows_in(rest_)) {
    for (const double share : rule.shares()) {
      const auto [lowest, highest] = rule.region().lift_range(share);
      least_shares_.push_back(share * lowest);
      most_shares_.push_back(std::min(share * highest, 1.0));
    }
  }

  [[nodiscard]] const GroupShape& rest() const { return rest_; }

  /// Null when the rest cannot be divided. The shape lasts until the next call.
  const GroupShape* cut() {
    for (std::size_t size = rule_.least_size(); size + rule_.least_size() <= rest_rows_; ++size) {
      if (!set_limits(size)) {
        continue;
      }
      if (find_shape(size)) {
        rest_.swap(after_);
        rest_rows_ -= size;
        return &shape_;
      }
      // A few rows more hardly matter to a large group, and each try costs time.
      size += size / 256;
    }
    return nullptr;
  }

 private:
  [[nodiscard]] double surplus(std::size_t value, const GroupShape& rest, std::size_t rows) const {
    return rest[value] - rule_.shares()[value] * static_cast<double>(rows);
  }

  /// The range of each count in an allowed group of this size. False when they leave no group.
  bool set_limits(std::size_t size) {
    const auto rows = static_cast<double>(size);
    for (std::size_t value = 0; value < rest_.size(); ++value) {
      const double due = surplus(value, rest_, rest_rows_ - size);
      const double least = std::max({least_shares_[value] * rows, due - drift_.most_surplus, 0.0});
      const double most = std::min(most_shares_[value] * rows, due + drift_.most_surplus);
      if (std::ceil(least) > std::min<double>(most, rest_[value])) {
        return false;
      }
      least_[value] = static_cast<std::uint32_t>(std::ceil(least));
      most_[value] = std::min(static_cast<std::uint32_t>(most), rest_[value]);
    }
    return rows_in(least_) <= size && size <= rows_in(most_);
  }

  bool find_shape(std::size_t size) {
    for (const double surplus_share : kSurplusShares) {
      for (const bool is_relative : {false, true}) {
        apportion(size, surplus_share, is_relative);
        std::ranges::transform(rest_, shape_, after_.begin(), std::minus());
        if (rule_.allows(shape_) && rule_.allows(after_) && rule_.allows(after_, drift_.stretch)) {
          return true;
        }
      }
    }
    return false;
  }

  /// Hands out `size` rows within the limits, each to the value that is furthest short of its due.
  /// Some criteria feel a shortfall in rows, and others one relative to the value's share.
  void apportion(std::size_t size, double surplus_share, bool is_relative) {
    shape_ = least_;
    wants_.clear();
    for (std::size_t value = 0; value < rest_.size(); ++value) {
      const double share = rule_.shares()[value];
      const double due =
          share * static_cast<double>(size) + surplus_share * surplus(value, rest_, rest_rows_);
      for (std::uint32_t count = least_[value]; count < most_[value]; ++count) {
        wants_.emplace_back((count + 0.5 - due) / (is_relative ? share : 1), value);
      }
    }
    const auto end = wants_.begin() + static_cast<std::ptrdiff_t>(size - rows_in(least_));
    std::ranges::nth_element(wants_, end);
    std::for_each(wants_.begin(), end, [&](const auto& want) { ++shape_[want.second]; });
  }

  const ShapeRule& rule_;
  Drift drift_;
  GroupShape rest_;
  std::size_t rest_rows_;
  std::vector<double> least_shares_;
  std::vector<double> most_shares_;
  // Room for the work on one group.
  GroupShape least_ = rest_;
  GroupShape most_ = rest_;
  GroupShape shape_ = rest_;
  GroupShape after_ = rest_;
  std::vector<std::pair<double, std::size_t>> wants_;
};

ShapePlan cut_all(const ShapeRule& rule, Drift drift) {
  ShapePlan plan;
  std::map<GroupShape, std::uint32_t> numbers;
  const auto add = [&](const GroupShape& shape) {
    const auto [entry, is_new] = numbers.try_emplace(shape, plan.shapes.size());
    if (is_new) {
      plan.shapes.push_back(shape);
    }
    plan.groups.push_back(entry->second);
  };
  ShapeCutter cutter(rule, drift);
  while (const GroupShape* shape = cutter.cut()) {
    add(*shape);
  }
  add(cutter.rest());
  return plan;
}

/// The sum over the rows of the root of their group's size. What a row loses grows slowly with
/// that.
double coarseness(const ShapePlan& plan) {
  double sum = 0;
  for (const std::uint32_t shape : plan.groups) {
    const auto size = static_cast<double>(rows_in(plan.shapes[shape]));
    sum += size * std::sqrt(size);
  }
  return sum;
}

}  // namespace

ShapeRule::ShapeRule(const GroupShape& rows, const Criterion& criterion, std::size_t least_size)
    : rows_(rows),
      criterion_(criterion),
      region_(regions_of(criterion).accepted),
      least_size_(least_size) {
  const auto total = static_cast<double>(rows_in(rows));
  for (const std::uint32_t count : rows) {
    shares_.push_back(count / total);
  }
}

bool ShapeRule::allows(std::span<const std::uint32_t> shape, double stretch) const {
  const std::size_t size = rows_in(shape);
  if (size < least_size_) {
    return false;
  }
  thread_local std::vector<double> lifts;
  lifts.resize(shape.size());
  for (std::size_t value = 0; value < shape.size(); ++value) {
    const double lift = shape[value] / (static_cast<double>(size) * shares_[value]);
    lifts[value] = std::max(lift + (stretch - 1) * (lift - 1), 0.0);
  }
  return region_.allows(lifts, shares_);
}

ShapePlan plan_shapes(const ShapeRule& rule) {
  ShapePlan best;
  for (const Drift drift : kDrifts) {
    ShapePlan plan = cut_all(rule, drift);
    if (best.groups.empty() || coarseness(plan) < coarseness(best)) {
      best = std::move(plan);
    }
  }
  return best;
}

std::optional<double> least_epsilon_to_divide(const GroupShape& rows, Criterion criterion,
                                              std::size_t least_size) {
  // Within this, a group's share of a secret value can be that of any table that fits in memory.
  constexpr double kLoosest = 1e5;
  constexpr int kDigits = 3;
  criterion.epsilon_lower.reset();
  criterion.epsilon_upper.reset();
  const auto divides = [&](double epsilon) {
    criterion.epsilon = epsilon;
    const ShapeRule rule(rows, canonical(criterion), least_size);
    return ShapeCutter(rule, kDrifts.back()).cut() != nullptr;
  };
  double low = kSmallestExactBound;
  double high = kLoosest;
  if (!divides(high)) {
    return std::nullopt;
  }
  while (true) {
    const double middle = to_digits(std::sqrt(low * high), kDigits, Round::kNearest);
    if (middle <= low || middle >= high) {
      return high;
    }
    (divides(middle) ? high : low) = middle;
  }
}

}  // namespace leakbound
