// The cell whose best split takes most off the squared distances within cells is split next.

#include "learning/cells.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace leakbound {
namespace {

/// Smaller cells would be mostly noise, and their counts would expose people.
constexpr std::size_t kFewestCellRows = 50;
constexpr std::size_t kMostCutRows = 50'000;
/// An amount's standard deviation then counts about as much as a chance's.
constexpr double kWeightOfAmounts = 0.35;

struct OpenCell {
  std::vector<std::uint32_t> rows;
  /// The split that leads to it, and on which side. The first cell has none.
  std::optional<std::size_t> parent{};
  bool is_above = false;
  CellSplit best{};
  double gain = 0;
};

class CellCutter {
 public:
  CellCutter(const CrossFit& fit, const std::vector<std::uint32_t>& rows)
      : fit_(fit), points_(fit.scores.front().size()) {
    for (const std::uint32_t row : rows) {
      for (std::size_t label = 0; label < fit.scores.size(); ++label) {
        // On this scale, the error of a share is the same size whatever the share.
        const double predicted = fit.predicted(label, row);
        points_[row].push_back(fit.are_chances[label] ? std::asin(std::sqrt(predicted))
                                                      : kWeightOfAmounts * predicted);
      }
    }
  }

  [[nodiscard]] OpenCell with_best_split(OpenCell cell) const {
    std::vector<double> all(fit_.scores.size());
    for (const std::uint32_t row : cell.rows) {
      std::ranges::transform(all, points_[row], all.begin(), std::plus());
    }
    for (std::size_t score = 0; score < fit_.scores.size(); ++score) {
      try_score(score, all, cell);
    }
    return cell;
  }

 private:
  void try_score(std::size_t score, const std::vector<double>& all, OpenCell& cell) const {
    const std::vector<std::int32_t>& scores = fit_.scores[score];
    std::ranges::sort(cell.rows, {},
                      [&](std::uint32_t row) { return std::pair(scores[row], row); });
    std::vector<double> below(all.size());
    const auto size = static_cast<double>(cell.rows.size());
    for (std::size_t taken = 1; taken + kFewestCellRows <= cell.rows.size(); ++taken) {
      std::ranges::transform(below, points_[cell.rows[taken - 1]], below.begin(), std::plus());
      const std::int32_t last = scores[cell.rows[taken - 1]];
      const std::int32_t next = scores[cell.rows[taken]];
      if (taken < kFewestCellRows || last == next) {
        continue;
      }
      const auto part = static_cast<double>(taken);
      double gain = 0;
      for (std::size_t axis = 0; axis < all.size(); ++axis) {
        const double surplus = below[axis] - all[axis] * part / size;
        gain += surplus * surplus * size / (part * (size - part));
      }
      if (gain > cell.gain) {
        cell.gain = gain;
        cell.best = {static_cast<std::uint16_t>(score), std::midpoint(last, next)};
      }
    }
  }

  const CrossFit& fit_;
  /// Empty for the rows that take no part.
  std::vector<std::vector<double>> points_;
};

}  // namespace

std::vector<CellSplit> cut_cells(const CrossFit& fit, std::size_t most_cells) {
  if (fit.scores.empty()) {
    return {};
  }
  const std::size_t rows = fit.scores.front().size();
  std::vector<std::uint32_t> some(std::min(rows, kMostCutRows));
  for (std::size_t place = 0; place < some.size(); ++place) {
    some[place] = static_cast<std::uint32_t>(place * rows / some.size());
  }
  const CellCutter cutter(fit, some);
  std::vector<OpenCell> cells = {cutter.with_best_split({some})};
  std::vector<CellSplit> splits;
  const auto lead_to = [&](const OpenCell& cell, std::ptrdiff_t next) {
    if (cell.parent) {
      (cell.is_above ? splits[*cell.parent].above : splits[*cell.parent].below) =
          static_cast<std::int32_t>(next);
    }
  };
  while (cells.size() < most_cells) {
    OpenCell& chosen = *std::ranges::max_element(cells, {}, &OpenCell::gain);
    if (chosen.gain <= 0) {
      break;
    }
    lead_to(chosen, std::ssize(splits));
    OpenCell below{{}, splits.size(), false};
    OpenCell above{{}, splits.size(), true};
    const CellSplit split = splits.emplace_back(chosen.best);
    for (const std::uint32_t row : chosen.rows) {
      (fit.scores[split.score][row] > split.threshold ? above : below).rows.push_back(row);
    }
    chosen = cutter.with_best_split(std::move(below));
    cells.push_back(cutter.with_best_split(std::move(above)));
  }
  for (const OpenCell& cell : cells) {
    lead_to(cell, -1 - (&cell - cells.data()));
  }
  return splits;
}

}  // namespace leakbound
