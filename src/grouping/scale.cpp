#include "grouping/scale.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "coding/dates.h"
#include "coding/numbers.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostCodeNumbers = 12;
/// So many of a column's values are enough to tell how it is written.
constexpr std::size_t kSampledValues = 2000;

/// One way to read cells as quantities.
struct CellReader {
  ColumnScale::Kind kind;
  std::function<std::optional<double>(std::string_view)> read;
};

/// The seconds in "13:05" or "13:05:22".
std::optional<double> read_time_of_day(std::string_view cell) {
  double seconds = 0;
  const char* next = cell.data();
  const char* const end = next + cell.size();
  for (const double unit : {3600, 60, 1}) {
    unsigned part = 0;
    const auto [after, error] = std::from_chars(next, end, part);
    seconds += unit * part;
    if (error != std::errc() || (after != end && *after != ':')) {
      break;
    }
    if (after == end) {
      return next != cell.data() ? std::optional(seconds) : std::nullopt;
    }
    next = after + 1;
  }
  return std::nullopt;
}

std::vector<CellReader> readers_for(const CodingRules& rules, const Cells& bins) {
  if (!bins.empty()) {
    return {{ColumnScale::Kind::kBins, [&bins](std::string_view cell) {
               const auto bin = std::ranges::find(bins, cell);
               return bin == bins.end() ? std::nullopt : std::optional<double>(bin - bins.begin());
             }}};
  }
  std::vector<CellReader> readers;
  for (const char mark : {'.', ','}) {
    if (rules.decimal_mark.value_or(mark) == mark) {
      readers.push_back({ColumnScale::Kind::kNumbers, [mark](std::string_view cell) {
                           const auto number = read_number(cell, mark);
                           return number ? std::optional(number->value.to_double()) : std::nullopt;
                         }});
    }
  }
  for (const std::string& order :
       rules.date_order ? Cells{*rules.date_order} : Cells{"dmy", "mdy"}) {
    readers.push_back({ColumnScale::Kind::kDates, [order](std::string_view cell) {
                         return std::optional<double>(read_date(cell, order));
                       }});
  }
  readers.push_back({ColumnScale::Kind::kDates, read_time_of_day});
  return readers;
}

/// The reader that reads the most values, if that is more than half of them.
const CellReader* best_reader(const Texts& values, const std::vector<CellReader>& readers,
                              bool& is_in_doubt) {
  const CellReader* best = nullptr;
  std::vector<std::optional<double>> best_readings;
  std::size_t most = 0;
  for (const CellReader& reader : readers) {
    std::vector<std::optional<double>> readings;
    std::size_t read = 0;
    for (std::size_t value = 0; value < values.size();
         value += 1 + values.size() / kSampledValues) {
      read += readings.emplace_back(reader.read(values[value])) ? 1 : 0;
    }
    if (read > most && 2 * read > readings.size()) {
      best = &reader;
      most = read;
      best_readings = std::move(readings);
      is_in_doubt = false;
    } else if (best != nullptr && read == most && readings != best_readings) {
      is_in_doubt = true;
    }
  }
  return best;
}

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
  const std::vector<CellReader> readers = readers_for(rules, bins);
  const CellReader* reader = best_reader(values, readers, scale.is_order_in_doubt);
  std::vector<std::uint32_t> order = reader == nullptr
                                         ? commonest_first()
                                         : values_in_order(values.size(), [&](std::uint32_t value) {
                                             return reader->read(values[value]);
                                           });
  scale.kind = reader == nullptr ? ColumnScale::Kind::kCategories : reader->kind;
  scale.ranks.assign(values.size(), ColumnScale::kUnranked);
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    scale.ranks[order[rank]] = rank;
  }
  scale.is_ranked = reader != nullptr && order.size() > kMostCodeNumbers;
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
