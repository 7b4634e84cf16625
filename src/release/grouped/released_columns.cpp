#include "release/grouped/released_columns.h"

#include <fmt/format.h>

#include <set>
#include <string>
#include <utility>

#include "base/parallel.h"
#include "coding/labels.h"

namespace leakbound {
namespace {

/// Describes the cells that groups have in one column.
class RangeLabels {
 public:
  RangeLabels(const HeldColumn& column, const ColumnScale& scale, const Coding& coding)
      : column_(column),
        scale_(scale),
        bins_(scale.kind == ColumnScale::Kind::kBins ? &coding.at(column.name).labels : nullptr),
        // A set is true whatever the order of its values, and a range is not.
        has_ranges_(scale.is_ranked && !scale.is_order_in_doubt && bins_ == nullptr) {
    for (std::uint32_t value = 0; value < column.values->size(); ++value) {
      if (!is_in_range(value)) {
        real_values_.insert((*column.values)[value]);
      } else if ((*column.values)[value].find(',') != std::string_view::npos) {
        separator_ = ';';
      }
    }
  }

  [[nodiscard]] std::string of(std::span<const std::uint32_t> rows) const {
    std::set<std::string_view> parts;
    std::set<std::pair<std::uint32_t, std::string_view>> ranked;
    for (const std::uint32_t row : rows) {
      if (const std::uint32_t value = column_.codes[row]; is_in_range(value)) {
        ranked.emplace(scale_.ranks[value], column_.cell(row));
      } else {
        parts.insert(column_.cell(row));
      }
    }
    std::string range;
    if (!ranked.empty()) {
      const std::string_view least = ranked.begin()->second;
      range = ranked.size() == 1
                  ? std::string(least)
                  : fmt::format("[{}{} {}]", least, separator_, ranked.rbegin()->second);
      parts.insert(range);
    }
    const std::string label = group_label(parts, real_values_);
    return bins_ != nullptr ? with_bins_in_order(label, *bins_) : label;
  }

 private:
  [[nodiscard]] bool is_in_range(std::uint32_t value) const {
    return has_ranges_ && scale_.ranks[value] != ColumnScale::kUnranked;
  }

  const HeldColumn& column_;
  const ColumnScale& scale_;
  const Cells* bins_;
  bool has_ranges_;
  /// What stands between the ends of a range.
  char separator_ = ',';
  std::set<std::string_view> real_values_;
};

}  // namespace

std::vector<HeldColumn> permute_within(const RowSets& groups,
                                       const std::vector<HeldColumn>& columns,
                                       const std::vector<std::vector<std::size_t>>& ties,
                                       const RandomKey& key, unsigned threads) {
  std::vector<HeldColumn> released = columns;
  parallel_for(ties.size(), thread_count(threads), [&](std::size_t set) {
    RandomStream random(key, set + 1);
    std::vector<std::uint32_t> sources;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const std::span<const std::uint32_t> rows = groups[group];
      sources.assign(rows.begin(), rows.end());
      random.shuffle(sources);
      for (const std::size_t column : ties[set]) {
        for (std::size_t place = 0; place < rows.size(); ++place) {
          released[column].codes.set(rows[place], columns[column].codes[sources[place]]);
        }
      }
    }
  });
  return released;
}

std::vector<HeldColumn> ranges_within(const RowSets& groups, const HeldTable& table) {
  std::vector<HeldColumn> released;
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    const RangeLabels labels(table.useful[column], table.scales[column], table.roles.coding);
    TextNumbers numbers;
    Codes codes(table.rows, groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const std::uint32_t number = numbers.number_of(labels.of(groups[group]));
      for (const std::uint32_t row : groups[group]) {
        codes.set(row, number);
      }
    }
    released.push_back(
        make_column(table.useful[column].name, std::move(numbers).take_texts(), codes));
  }
  return released;
}

}  // namespace leakbound
