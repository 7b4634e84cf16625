#include "audit/evaluate/table_errors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/mixing.h"
#include "learning/features.h"

namespace leakbound {
namespace {

constexpr std::size_t kDeciles = 10;
constexpr std::size_t kFewestValuesForDeciles = 13;

/// One column of both tables, in classes that they share.
struct ComparedColumn {
  std::array<std::vector<std::uint8_t>, 2> sides;
  std::size_t classes = 0;
};

/// The last value of each tenth of the rows but the highest.
std::vector<double> deciles_of(const HeldColumn& column, const QuantityFormat& format) {
  const std::vector<std::optional<double>> amounts = amounts_of(column, format);
  std::vector<double> all;
  for (std::size_t row = 0; row < column.rows(); ++row) {
    if (const std::optional<double>& amount = amounts[column.codes[row]]) {
      all.push_back(*amount);
    }
  }
  std::vector<double> ends;
  auto from = all.begin();
  for (std::size_t tenth = 1; tenth < kDeciles; ++tenth) {
    const auto end = all.begin() + static_cast<std::ptrdiff_t>((all.size() - 1) * tenth / kDeciles);
    std::nth_element(std::exchange(from, end), end, all.end());
    // A range begins at its edge, so the edge lies just past the last value.
    ends.push_back(std::nextafter(*end, HUGE_VAL));
  }
  return ends;
}

ComparedColumn compare_column(const HeldColumn& truth, const HeldColumn& released) {
  FeatureColumn classes{truth.name};
  if (const auto format = detect_format(*truth.values, {}).format;
      format && truth.values->size() >= kFewestValuesForDeciles) {
    classes.format = format;
    classes.edges = deciles_of(truth, *format);
  } else {
    classes.categories = commonest_keys(truth);
  }
  return {{codes_of(classes, truth), codes_of(classes, released)}, classes.codes()};
}

/// `class_of` gives a row's cell in the table, for the true side and the released one.
template <typename ClassOf>
double variation_of(std::size_t rows, std::size_t step, std::size_t cells,
                    const ClassOf& class_of) {
  std::vector<std::int64_t> surplus(cells);
  double taken = 0;
  for (std::size_t row = 0; row < rows; row += step, ++taken) {
    ++surplus[class_of(0, row)];
    --surplus[class_of(1, row)];
  }
  const auto moved =
      std::transform_reduce(surplus.begin(), surplus.end(), std::int64_t{0}, std::plus(),
                            [](std::int64_t each) { return std::abs(each); });
  return static_cast<double>(moved) / 2 / taken;
}

void add_records(const HeldColumn& column, std::vector<std::uint64_t>& records) {
  std::vector<std::uint64_t> of_value(column.values->size());
  for (std::size_t value = 0; value < of_value.size(); ++value) {
    of_value[value] = std::hash<std::string>()(category_key((*column.values)[value]));
  }
  records.resize(column.rows());
  for (std::size_t row = 0; row < records.size(); ++row) {
    records[row] = mixed(records[row] + of_value[column.codes[row]]);
  }
}

void add_margins(const std::vector<ComparedColumn>& columns, TableErrors& errors) {
  const std::size_t rows = columns.front().sides[0].size();
  const auto cells = static_cast<double>(rows * columns.size());
  for (const ComparedColumn& column : columns) {
    std::array<std::array<double, kFeatureCodes>, 2> counts{};
    double same = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      ++counts[0][column.sides[0][row]];
      ++counts[1][column.sides[1][row]];
      same += column.sides[0][row] == column.sides[1][row] ? 1 : 0;
    }
    errors.unchanged += same / cells;
    errors.unchanged_by_chance +=
        std::inner_product(counts[0].begin(), counts[0].end(), counts[1].begin(), 0.0) /
        static_cast<double>(rows) / cells;
    errors.margin_error = std::max(
        errors.margin_error,
        variation_of(rows, 1, column.classes,
                     [&](std::size_t side, std::size_t row) { return column.sides[side][row]; }));
  }
}

double mean_pair_error(const std::vector<ComparedColumn>& columns, double most_pair_cells) {
  const std::size_t rows = columns.front().sides[0].size();
  const double pairs = static_cast<double>(columns.size() * (columns.size() - 1)) / 2;
  const auto step =
      static_cast<std::size_t>(std::ceil(pairs * static_cast<double>(rows) / most_pair_cells));
  double sum = 0;
  for (auto first = columns.begin(); first != columns.end(); ++first) {
    for (auto second = columns.begin(); second != first; ++second) {
      sum += variation_of(
          rows, step, first->classes * second->classes, [&](std::size_t side, std::size_t row) {
            return first->sides[side][row] * second->classes + second->sides[side][row];
          });
    }
  }
  return sum / pairs;
}

}  // namespace

std::optional<TableErrors> table_errors(std::span<const HeldColumn> truth,
                                        std::span<const HeldColumn> released,
                                        double most_pair_cells) {
  std::vector<ComparedColumn> columns;
  std::array<std::vector<std::uint64_t>, 2> records;
  for (const HeldColumn& column : truth) {
    if (const auto same = std::ranges::find(released, column.name, &HeldColumn::name);
        same != released.end()) {
      columns.push_back(compare_column(column, *same));
      add_records(column, records[0]);
      add_records(*same, records[1]);
    }
  }
  if (columns.empty()) {
    return std::nullopt;
  }
  TableErrors errors;
  add_margins(columns, errors);
  if (columns.size() > 1) {
    errors.pair_error = mean_pair_error(columns, most_pair_cells);
  }
  if (const auto [unique, whole] =
          count_unique_records(std::move(records[0]), std::move(records[1]));
      unique > 0) {
    errors.verbatim = static_cast<double>(whole) / static_cast<double>(unique);
  }
  return errors;
}

}  // namespace leakbound
