#include "design/accuracy/loss.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

// Sums and multiples of costs up to this stay finite.
constexpr double kLargestCost = 1e100;

// For one useful column, where each useful value lies.
using Axis = std::vector<double>;

struct Changed {
  double weight;
  double operator()(double a, double b) const { return a == b ? 0 : weight; }
};

struct Distance {
  double operator()(double a, double b) const { return std::abs(a - b); }
};

// A sum, over the useful columns, of a measure of the two cells.
template <class Measure>
class CellCosts : public MoveCosts {
 public:
  CellCosts(std::vector<std::uint32_t> value_of, std::vector<Axis> axes, Measure measure)
      : value_of_(std::move(value_of)), axes_(std::move(axes)), measure_(measure) {}

  [[nodiscard]] std::size_t outputs() const override { return axes_.front().size(); }

  [[nodiscard]] double of(Move move) const override {
    double cost = 0;
    for (const Axis& axis : axes_) {
      cost += measure_(axis[value_of_[move.input]], axis[move.output]);
    }
    return cost;
  }

  void fill(std::uint32_t input, std::span<double> costs) const override {
    std::fill(costs.begin(), costs.end(), 0);
    const Measure measure = measure_;
    for (const Axis& axis : axes_) {
      const double own = axis[value_of_[input]];
      for (std::size_t v = 0; v < costs.size(); ++v) {
        costs[v] += measure(own, axis[v]);
      }
    }
  }

 private:
  std::vector<std::uint32_t> value_of_;
  std::vector<Axis> axes_;
  Measure measure_;
};

// For each useful value, the moves that are allowed.
using AllowedMoves = std::vector<std::map<std::uint32_t, double>>;

class ListedCosts : public MoveCosts {
 public:
  ListedCosts(std::vector<std::uint32_t> value_of, const AllowedMoves& allowed)
      : value_of_(std::move(value_of)) {
    for (const auto& moves : allowed) {
      rows_.emplace_back(moves.begin(), moves.end());
    }
  }

  [[nodiscard]] std::size_t outputs() const override { return rows_.size(); }

  [[nodiscard]] double of(Move move) const override {
    const auto& row = rows_[value_of_[move.input]];
    const auto found = std::lower_bound(row.begin(), row.end(), std::pair(move.output, 0.0));
    if (found == row.end() || found->first != move.output) {
      return kForbidden;
    }
    return found->second;
  }

  void fill(std::uint32_t input, std::span<double> costs) const override {
    std::fill(costs.begin(), costs.end(), kForbidden);
    for (const auto& [v, cost] : rows_[value_of_[input]]) {
      costs[v] = cost;
    }
  }

 private:
  std::vector<std::uint32_t> value_of_;
  std::vector<std::vector<std::pair<std::uint32_t, double>>> rows_;
};

Axis code_axis(const NumberedCounts& numbered, std::size_t column) {
  std::map<std::string_view, double> codes;
  Axis axis;
  for (const Cells& value : numbered.useful_values) {
    axis.push_back(codes.emplace(value[column], static_cast<double>(codes.size())).first->second);
  }
  return axis;
}

std::optional<double> number_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

Axis numeric_axis(const NumberedCounts& numbered, std::size_t column, const std::string& name) {
  Axis axis;
  for (const Cells& value : numbered.useful_values) {
    const auto number = number_in(value[column]);
    if (!number) {
      throw InputError(fmt::format(
          "a distance needs numbers, but column {} holds {}; give the order of its values, or "
          "choose another loss",
          in_quotes(name), in_quotes(value[column])));
    }
    if (std::abs(*number) > kLargestCost) {
      throw InputError(fmt::format("column {} holds {}, and a distance takes numbers up to {:g}",
                                   in_quotes(name), in_quotes(value[column]), kLargestCost));
    }
    axis.push_back(*number);
  }
  return axis;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  const auto nearest = nearest_name(name, candidates);
  return nearest ? fmt::format("; did you mean {}?", in_quotes(*nearest)) : "";
}

Axis ranked_axis(const NumberedCounts& numbered, std::size_t column, const std::string& name,
                 const Cells& order) {
  std::map<std::string_view, double> ranks;
  for (const std::string& cell : order) {
    if (!ranks.emplace(cell, static_cast<double>(ranks.size())).second) {
      throw InputError(
          fmt::format("the order of column {} lists {} twice", in_quotes(name), in_quotes(cell)));
    }
  }
  Axis axis;
  for (const Cells& value : numbered.useful_values) {
    const auto rank = ranks.find(value[column]);
    if (rank == ranks.end()) {
      throw InputError(fmt::format("column {} holds {}, which is missing from its order",
                                   in_quotes(name), in_quotes(value[column])));
    }
    axis.push_back(rank->second);
  }
  return axis;
}

std::vector<Axis> distance_axes(const Problem& problem, const NumberedCounts& numbered) {
  for (const auto& [name, order] : problem.loss.orders) {
    if (!has_column(problem.useful, name)) {
      throw InputError(fmt::format("an order is given for {}, which is not a useful column{}",
                                   in_quotes(name), suggestion(name, problem.useful)));
    }
  }
  std::vector<Axis> axes;
  for (std::size_t column = 0; column < problem.useful.size(); ++column) {
    const std::string& name = problem.useful[column];
    const auto order = problem.loss.orders.find(name);
    axes.push_back(order == problem.loss.orders.end()
                       ? numeric_axis(numbered, column, name)
                       : ranked_axis(numbered, column, name, order->second));
  }
  return axes;
}

std::uint32_t listed_value(const Problem& problem, const NumberedCounts& numbered,
                           const Cells& cells) {
  if (cells.size() != problem.useful.size()) {
    throw InputError(fmt::format(
        "the cost table names {}, which has {} cells, but a value has one for each of the useful "
        "columns {}",
        describe_cells(cells), cells.size(), describe_cells(problem.useful)));
  }
  const auto& values = numbered.useful_values;
  const auto found = std::lower_bound(values.begin(), values.end(), cells);
  if (found != values.end() && *found == cells) {
    return static_cast<std::uint32_t>(found - values.begin());
  }
  std::vector<std::string> candidates;
  for (std::size_t y = 0; cells.size() == 1 && y < values.size(); ++y) {
    candidates.push_back(values[y].front());
  }
  throw InputError(fmt::format("the cost table names {}, which the table never holds{}",
                               describe_cells(cells), suggestion(cells.front(), candidates)));
}

AllowedMoves allowed_moves(const Problem& problem, const NumberedCounts& numbered) {
  AllowedMoves allowed(numbered.useful_values.size());
  for (std::uint32_t y = 0; y < allowed.size(); ++y) {
    allowed[y][y] = 0;
  }
  for (const auto& [move, cost] : problem.loss.costs) {
    auto& moves = allowed[listed_value(problem, numbered, move.first)];
    const std::uint32_t to = listed_value(problem, numbered, move.second);
    if (cost == kForbidden) {
      moves.erase(to);
    } else if (cost >= 0 && cost <= kLargestCost) {
      moves[to] = cost;
    } else {
      throw InputError(fmt::format(
          "the cost of releasing {} as {} is {}; it must be from 0 to {:g}, or infinite to forbid "
          "the move",
          describe_cells(move.first), describe_cells(move.second), cost, kLargestCost));
    }
  }
  for (std::size_t y = 0; y < allowed.size(); ++y) {
    if (allowed[y].empty()) {
      throw InputError(
          fmt::format("the cost table forbids every move from {}, even staying as it is; allow one",
                      describe_cells(numbered.useful_values[y])));
    }
  }
  return allowed;
}

}  // namespace

std::unique_ptr<MoveCosts> loss_costs(const Problem& problem, const NumberedCounts& numbered) {
  if (problem.loss.kind == LossKind::kCosts) {
    return std::make_unique<ListedCosts>(numbered.useful_of, allowed_moves(problem, numbered));
  }
  if (problem.loss.kind == LossKind::kDistance) {
    return std::make_unique<CellCosts<Distance>>(numbered.useful_of,
                                                 distance_axes(problem, numbered), Distance{});
  }
  std::vector<Axis> axes;
  axes.reserve(problem.useful.size());
  for (std::size_t column = 0; column < problem.useful.size(); ++column) {
    axes.push_back(code_axis(numbered, column));
  }
  const Changed changed{1 / static_cast<double>(axes.size())};
  return std::make_unique<CellCosts<Changed>>(numbered.useful_of, std::move(axes), changed);
}

std::unique_ptr<MoveCosts> zero_one_costs(std::vector<std::uint32_t> value_of, std::size_t values) {
  Axis axis(values);
  for (std::size_t v = 0; v < values; ++v) {
    axis[v] = static_cast<double>(v);
  }
  return std::make_unique<CellCosts<Changed>>(std::move(value_of),
                                              std::vector<Axis>{std::move(axis)}, Changed{1});
}

double typical_cost(const MoveCosts& costs, std::size_t inputs) {
  constexpr std::size_t kSample = 100;
  std::vector<double> least_costs;
  std::vector<double> row(costs.outputs());
  for (std::size_t x = 0; x < inputs; x += 1 + inputs / kSample) {
    costs.fill(static_cast<std::uint32_t>(x), row);
    std::replace(row.begin(), row.end(), 0.0, kForbidden);
    least_costs.push_back(*std::min_element(row.begin(), row.end()));
  }
  std::erase(least_costs, kForbidden);
  std::sort(least_costs.begin(), least_costs.end());
  return least_costs.empty()
             ? 1
             : std::max(least_costs[(least_costs.size() - 1) / 2], 1 / kLargestCost);
}

}  // namespace leakbound
