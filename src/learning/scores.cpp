#include "learning/scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "model/columns.h"

namespace leakbound {
namespace {

/// For each output, the expected rows of each class. For amounts: the expected rows that have one,
/// their sum, and the sum of their squares.
Matrix sums_by_output(const SplitTable& table, const CellTable& design,
                      std::span<const std::uint8_t> cells, const Matrix& kernel,
                      std::span<const std::uint32_t> rows) {
  CellTable sums(design.cells, design.secret_of,
                 table.amounts.empty() ? table.target.values->size() : 3, design.is_observed);
  for (const std::uint32_t row : rows) {
    std::vector<double>& own = sums.by_class[sums.input_of(cells[row], table.cohorts.codes[row])];
    if (table.amounts.empty()) {
      ++own[table.target.codes[row]];
    } else if (const std::optional<double>& amount = table.amounts[row]) {
      own = {own[0] + 1, own[1] + *amount, own[2] + *amount * *amount};
    }
  }
  Matrix by_output = sums.classes_by_output(kernel);
  for (std::vector<double>& own : by_output) {
    own.erase(own.begin(), own.begin() + (table.has_unlabelled_rows() ? 1 : 0));
  }
  return by_output;
}

/// For each output, the chance of each class, or the mean amount.
Matrix scores_from(Matrix sums, bool has_amounts) {
  for (std::vector<double>& own : sums) {
    const double rows =
        std::max(has_amounts ? own[0] : std::reduce(own.begin(), own.end()), 1e-300);
    own = has_amounts ? std::vector{own[1]} : own;
    std::ranges::transform(own, own.begin(), [&](double sum) { return sum / rows; });
  }
  return sums;
}

void judge_classes(const Matrix& scores, const Matrix& held_out, ScoredGroups& groups) {
  std::vector<double> sizes;
  double right = 0;
  for (std::size_t output = 0; output < scores.size(); ++output) {
    sizes.push_back(std::reduce(held_out[output].begin(), held_out[output].end()));
    right +=
        held_out[output].begin()[std::ranges::max_element(scores[output]) - scores[output].begin()];
  }
  if (const double rows = std::reduce(sizes.begin(), sizes.end()); rows > 0) {
    groups.accuracy = right / rows;
  }
  std::vector<double> aucs;
  for (std::size_t each = 0; each < scores.front().size(); ++each) {
    double won = 0;
    double pairs = 0;
    for (std::size_t first = 0; first < scores.size(); ++first) {
      for (std::size_t second = 0; second < scores.size(); ++second) {
        const double here = held_out[first][each] * (sizes[second] - held_out[second][each]);
        pairs += here;
        won += scores[first][each] == scores[second][each]  ? here / 2
               : scores[first][each] > scores[second][each] ? here
                                                            : 0;
      }
    }
    if (pairs > 0) {
      aucs.push_back(won / pairs);
    }
  }
  if (!aucs.empty()) {
    groups.auc = std::reduce(aucs.begin(), aucs.end()) / static_cast<double>(aucs.size());
  }
}

void judge_amounts(const Matrix& scores, const Matrix& held_out, ScoredGroups& groups) {
  const auto squared_error = [](const std::vector<double>& sums, double guess) {
    return sums[2] - 2 * guess * sums[1] + guess * guess * sums[0];
  };
  std::vector<double> all(3);
  double error = 0;
  for (std::size_t output = 0; output < scores.size(); ++output) {
    std::ranges::transform(all, held_out[output], all.begin(), std::plus());
    error += squared_error(held_out[output], scores[output].front());
  }
  if (const double spread = all[0] > 0 ? squared_error(all, all[1] / all[0]) : 0; spread > 0) {
    groups.r_squared = 1 - error / spread;
  }
}

}  // namespace

ScoredGroups score_groups(const SplitTable& table, const CellTable& design,
                          std::span<const std::uint8_t> cells, const Matrix& kernel) {
  const bool has_amounts = !table.amounts.empty();
  const auto sums = [&](std::span<const std::uint32_t> rows) {
    return sums_by_output(table, design, cells, kernel, rows);
  };
  ScoredGroups groups;
  (has_amounts ? judge_amounts : judge_classes)(scores_from(sums(table.design_rows), has_amounts),
                                                sums(table.held_out_rows), groups);

  std::vector<std::uint32_t> every_row(table.rows);
  std::iota(every_row.begin(), every_row.end(), 0);
  const Matrix scores = scores_from(sums(every_row), has_amounts);
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t output) { return scores[output].back(); });
  for (const std::vector<double>& row : kernel) {
    groups.kernel.push_back(pick(row, order));
  }
  const std::size_t classes = scores.front().size();
  const std::size_t first = classes <= 2 ? classes - 1 : 0;
  groups.columns = {"group"};
  for (std::size_t each = first; each < classes; ++each) {
    groups.columns.push_back(
        classes <= 2
            ? "score"
            : fmt::format("score_{}",
                          (*table.target.values)[each + (table.has_unlabelled_rows() ? 1 : 0)]));
  }
  for (const std::size_t output : order) {
    Cells& own = groups.outputs.emplace_back(Cells{std::to_string(groups.outputs.size() + 1)});
    for (std::size_t each = first; each < classes; ++each) {
      own.push_back(has_amounts ? fmt::format("{:.8g}", scores[output][each])
                                : fmt::format("{:.4f}", scores[output][each]));
    }
  }
  return groups;
}

}  // namespace leakbound
