#include "learning/cell_table.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace leakbound {

CellTable::CellTable(std::size_t cell_count, std::vector<std::size_t> cohort_secrets,
                     std::size_t classes, bool observed)
    : cells(cell_count),
      is_observed(observed),
      by_cohort(cohort_secrets.size(), std::vector<double>(cells)),
      secret_of(std::move(cohort_secrets)),
      secrets(std::ranges::max(secret_of) + 1),
      by_class(cells * (observed ? secrets : 1), std::vector<double>(classes)) {}

void CellTable::add_row(std::size_t cell, std::size_t cohort, std::size_t of_class) {
  ++by_cohort[cohort][cell];
  ++by_class[input_of(cell, cohort)][of_class];
}

void CellTable::drop_empty_classes() {
  for (auto each = std::ssize(by_class.front()); each-- > 0;) {
    if (std::ranges::all_of(by_class, [&](const auto& rows) { return rows.begin()[each] == 0; })) {
      for (std::vector<double>& rows : by_class) {
        rows.erase(rows.begin() + each);
      }
    }
  }
}

Matrix CellTable::cell_chances() const {
  constexpr double kPriorRows = 2;
  std::vector<double> all(cells, 1);
  for (const std::vector<double>& rows : by_cohort) {
    std::ranges::transform(all, rows, all.begin(), std::plus());
  }
  const double total = std::reduce(all.begin(), all.end());
  Matrix chances = by_cohort;
  for (std::vector<double>& rows : chances) {
    const double size = std::reduce(rows.begin(), rows.end()) + kPriorRows;
    std::ranges::transform(rows, all, rows.begin(), [&](double own, double of_all) {
      return (own + kPriorRows * of_all / total) / size;
    });
  }
  return chances;
}

Matrix CellTable::classes_by_output(const Matrix& kernel) const {
  Matrix rows(kernel.front().size(), std::vector<double>(by_class.front().size()));
  for (std::size_t input = 0; input < inputs(); ++input) {
    for (std::size_t output = 0; output < rows.size(); ++output) {
      std::ranges::transform(
          rows[output], by_class[input], rows[output].begin(),
          [&](double sum, double more) { return sum + kernel[input][output] * more; });
    }
  }
  return rows;
}

double CellTable::bits_kept(const Matrix& kernel) const {
  const Matrix joint = classes_by_output(kernel);
  std::vector<double> of_class(joint.front().size());
  for (const std::vector<double>& rows : joint) {
    std::ranges::transform(of_class, rows, of_class.begin(), std::plus());
  }
  const double total = std::reduce(of_class.begin(), of_class.end());
  double bits = 0;
  for (const std::vector<double>& rows : joint) {
    const double size = std::reduce(rows.begin(), rows.end());
    for (std::size_t each = 0; each < rows.size(); ++each) {
      bits += rows[each] > 0
                  ? rows[each] / total * std::log2(rows[each] * total / (size * of_class[each]))
                  : 0;
    }
  }
  return std::max(bits, 0.0);
}

std::vector<HeldOutRows> CellTable::under(const Matrix& kernel, const Matrix& rows) const {
  std::vector<HeldOutRows> all;
  for (std::size_t cohort = 0; cohort < cohorts(); ++cohort) {
    HeldOutRows& own = all.emplace_back(HeldOutRows{rows[cohort], {}});
    for (std::size_t cell = 0; cell < cells; ++cell) {
      own.kernel.push_back(kernel[input_of(cell, cohort)]);
    }
  }
  return all;
}

}  // namespace leakbound
