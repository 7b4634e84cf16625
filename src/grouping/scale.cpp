#include "grouping/scale.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "coding/quantity.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostCodeNumbers = 12;

/// The values that `key` gives a number, by that number and then in byte order.
template <typename Key>
std::vector<std::uint32_t> values_in_order(std::size_t values, const Key& key) {
  std::vector<std::pair<double, std::uint32_t>> keyed;
  keyed.reserve(values);
  for (std::uint32_t value = 0; value < values; ++value) {
    if (const std::optional<double> number = key(value)) {
      keyed.emplace_back(*number, value);
    }
  }
  std::ranges::sort(keyed);
  std::vector<std::uint32_t> order(keyed.size());
  std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

/// Each value stands at the middle of the ranks of its rows.
void place_by_rank(const std::vector<std::uint32_t>& order, const std::vector<std::uint32_t>& rows,
                   ColumnScale& scale) {
  std::uint64_t total = 0;
  for (const std::uint32_t value : order) {
    total += rows[value];
  }
  scale.places.assign(rows.size(), kUnrankedPlace);
  std::uint64_t before = 0;
  for (const std::uint32_t value : order) {
    scale.places[value] =
        static_cast<std::uint8_t>((2 * before + rows[value]) * kLastRankPlace / (2 * total));
    before += rows[value];
  }
}

}  // namespace

ColumnScale scale_of(const HeldColumn& column, const CodingRules& rules, const Cells& bins) {
  const Texts& values = *column.values;
  const std::vector<std::uint32_t> rows = rows_by_value(column);
  const auto commonest_first = [&] {
    return values_in_order(values.size(), [&](std::uint32_t value) { return -1.0 * rows[value]; });
  };
  ColumnScale scale;
  const auto [format, is_in_doubt] = bins.empty() ? detect_format(values, rules) : DetectedFormat();
  scale.is_order_in_doubt = is_in_doubt;
  std::vector<std::uint32_t> order;
  if (format) {
    scale.kind = format->kind == "number" ? ColumnScale::Kind::kNumbers : ColumnScale::Kind::kDates;
    order = values_in_order(values.size(), [&read = *format, &values](std::uint32_t value) {
      return read.read(values[value]);
    });
  } else if (!bins.empty()) {
    scale.kind = ColumnScale::Kind::kBins;
    order = values_in_order(values.size(), [&](std::uint32_t value) {
      const auto bin = std::ranges::find(bins, values[value]);
      return bin == bins.end() ? std::nullopt : std::optional<double>(bin - bins.begin());
    });
  } else {
    order = commonest_first();
  }
  scale.ranks.assign(values.size(), ColumnScale::kUnranked);
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    scale.ranks[order[rank]] = rank;
  }
  scale.is_ranked = scale.kind != ColumnScale::Kind::kCategories && order.size() > kMostCodeNumbers;
  if (scale.is_ranked) {
    place_by_rank(order, rows, scale);
    return scale;
  }
  // Beyond 256 categories, some share a byte. Only the rarer half of the bytes is shared.
  order = commonest_first();
  scale.places.resize(values.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    scale.places[order[rank]] = static_cast<std::uint8_t>(rank < 128 ? rank : 128 + rank % 128);
  }
  return scale;
}

Points points_of(std::span<const HeldColumn> columns, std::span<const ColumnScale> scales,
                 std::span<const std::uint32_t> rows) {
  Points points{.columns = columns.size(),
                .ranked_columns = static_cast<std::size_t>(
                    std::ranges::count_if(scales, &ColumnScale::is_ranked)),
                .bytes = std::vector<std::uint8_t>(rows.size() * columns.size())};
  std::size_t next_ranked = 0;
  std::size_t next_category = points.ranked_columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::size_t at = scales[column].is_ranked ? next_ranked++ : next_category++;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      points.bytes[row * points.columns + at] =
          scales[column].places[columns[column].codes[rows[row]]];
    }
  }
  return points;
}

}  // namespace leakbound
