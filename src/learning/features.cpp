#include "learning/features.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "coding/labels.h"

namespace leakbound {
namespace {

/// Nothing can be learned about a category that fewer rows have, and it could name a person.
constexpr std::uint64_t kFewestCategoryRows = 5;
/// Among amounts, categories are only markers such as "refused".
constexpr std::size_t kMostMarkers = 15;

Cells commonest_categories(const std::map<std::string, std::uint64_t>& rows, std::size_t most,
                           std::uint64_t fewest_rows) {
  std::vector<std::pair<std::uint64_t, std::string>> common;
  for (const auto& [key, count] : rows) {
    if (count >= fewest_rows) {
      common.emplace_back(count, key);
    }
  }
  std::ranges::sort(common, std::greater());
  Cells categories(std::min(common.size(), most));
  for (std::size_t place = 0; place < categories.size(); ++place) {
    categories[place] = std::move(common[place].second);
  }
  std::ranges::sort(categories);
  return categories;
}

FeatureColumn fit_feature(const HeldColumn& column, const CodingRules& rules) {
  FeatureColumn feature{.name = column.name, .format = detect_format(*column.values, rules).format};
  std::vector<std::optional<double>> amounts(column.values->size());
  if (feature.format) {
    amounts = amounts_of(column, *feature.format);
  }
  std::set<std::string> markers;
  for (const std::string& marker : given_markers(rules, column.name)) {
    markers.insert(category_key(marker));
  }
  const std::vector<std::uint32_t> rows = rows_by_value(column);
  std::map<std::string, std::uint64_t> rows_by_key;
  for (std::size_t value = 0; value < amounts.size(); ++value) {
    if (!amounts[value] ||
        (!markers.empty() && markers.contains(category_key((*column.values)[value])))) {
      amounts[value].reset();
      rows_by_key[category_key((*column.values)[value])] += rows[value];
    }
  }
  feature.categories = commonest_categories(
      rows_by_key, feature.format ? kMostMarkers : kFeatureCodes - 1, kFewestCategoryRows);
  if (feature.format) {
    feature.edges = quantile_edges(column, amounts, kFeatureCodes - 1 - kMostMarkers);
  }
  return feature;
}

}  // namespace

void Features::add(const HeldColumn& column, const CodingRules& rules) {
  codes.push_back(codes_of(columns.emplace_back(fit_feature(column, rules)), column));
}

Cells commonest_keys(const HeldColumn& column) {
  const std::vector<std::uint32_t> rows = rows_by_value(column);
  std::map<std::string, std::uint64_t> rows_by_key;
  for (std::size_t value = 0; value < rows.size(); ++value) {
    rows_by_key[category_key((*column.values)[value])] += rows[value];
  }
  return commonest_categories(rows_by_key, kFeatureCodes - 1, 1);
}

std::vector<std::uint8_t> codes_of(const FeatureColumn& feature, const HeldColumn& column) {
  std::vector<std::uint8_t> of_value(column.values->size());
  for (std::size_t value = 0; value < of_value.size(); ++value) {
    of_value[value] = feature.code_of((*column.values)[value]);
  }
  std::vector<std::uint8_t> codes(column.rows());
  for (std::size_t row = 0; row < codes.size(); ++row) {
    codes[row] = of_value[column.codes[row]];
  }
  return codes;
}

std::optional<QuantityFormat> format_of_amounts(const HeldColumn& target,
                                                const CodingRules& rules) {
  constexpr std::size_t kMostNumberedClasses = 12;
  const auto format = detect_format(*target.values, rules).format;
  return format && format->kind == "number" && target.values->size() > kMostNumberedClasses
             ? format
             : std::nullopt;
}

std::vector<std::optional<double>> amounts_of(const HeldColumn& column,
                                              const QuantityFormat& format) {
  std::vector<std::optional<double>> amounts(column.values->size());
  for (std::size_t value = 0; value < amounts.size(); ++value) {
    amounts[value] = format.read((*column.values)[value]);
  }
  return amounts;
}

std::vector<double> quantile_edges(const HeldColumn& column,
                                   std::span<const std::optional<double>> amounts,
                                   std::size_t parts) {
  const std::vector<std::uint32_t> rows = rows_by_value(column);
  std::vector<std::pair<double, std::uint32_t>> in_order;
  std::size_t left = 0;
  for (std::size_t value = 0; value < amounts.size(); ++value) {
    if (const std::optional<double>& amount = amounts[value]) {
      in_order.emplace_back(*amount, rows[value]);
      left += rows[value];
    }
  }
  std::ranges::sort(in_order);
  // Each part takes its share of the rows that are left. A value that most rows have, such as an
  // amount of zero, then uses up one part, and not nearly all of them.
  std::vector<double> edges;
  std::size_t taken = 0;
  for (std::size_t place = 0; place < in_order.size(); ++place) {
    const auto [amount, count] = in_order[place];
    const std::size_t open = parts - edges.size();
    const bool is_full = (taken + count / 2) * open >= left || in_order.size() - place < open;
    if (place > 0 && amount > in_order[place - 1].first && open > 1 && is_full) {
      edges.push_back(amount);
      left -= std::exchange(taken, 0);
    }
    taken += count;
  }
  return edges;
}

}  // namespace leakbound
