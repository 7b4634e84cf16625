#include "release/grouped/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "coding/numbers.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostWeakenedListed = 10;
/// A smaller fall in an association is not worth reporting.
constexpr double kLeastWeakening = 0.02;
/// Associations are measured among so many columns, on as many rows as this work allows.
constexpr std::size_t kMostPairedColumns = 400;
constexpr double kMostPairCells = 2e8;
constexpr std::size_t kClasses = 16;
constexpr std::size_t kTenths = 10;

/// A tenth of the ranks, or one of the commonest categories. The last class takes all the rest.
std::uint8_t class_of(const ColumnScale& scale, std::uint32_t value) {
  const std::size_t place = scale.places[value];
  return static_cast<std::uint8_t>(
      std::min(scale.is_ranked ? place * kTenths / (kLastRankPlace + 1) : place, kClasses - 1));
}

void compare_cells(const HeldTable& table, const std::vector<HeldColumn>& released,
                   Changes& changes) {
  for (const Cells& secret : table.secrets.cells) {
    changes.secrets.push_back({secret});
  }
  for (std::size_t row = 0; row < table.rows; ++row) {
    ++changes.secrets[table.secrets.codes[row]].rows;
  }
  const auto rows = static_cast<double>(table.rows);
  const auto width = static_cast<double>(released.size());
  for (std::size_t number = 0; number < released.size(); ++number) {
    const HeldColumn& before = table.useful[number];
    const HeldColumn& after = released[number];
    const ColumnScale& scale = table.scales[number];
    const bool is_permuted = before.values == after.values;
    double same = 0;
    double near = 0;
    for (std::size_t row = 0; row < table.rows; ++row) {
      const bool is_same =
          is_permuted ? before.codes[row] == after.codes[row] : before.cell(row) == after.cell(row);
      (is_same ? same : changes.secrets[table.secrets.codes[row]].changed) += 1;
      if (is_permuted && scale.is_ranked) {
        const int moved =
            std::abs(scale.places[before.codes[row]] - scale.places[after.codes[row]]);
        near += moved * kTenths <= kLastRankPlace ? 1 : 0;
      }
    }
    changes.columns.push_back(
        {before.name, same / rows,
         is_permuted && scale.is_ranked ? std::optional(near / rows) : std::nullopt});
    changes.unchanged += same;
  }
  changes.unchanged /= rows * width;
  for (SecretChange& secret : changes.secrets) {
    secret.changed /= static_cast<double>(secret.rows) * width;
  }
}

void count_republished(const HeldTable& table, const std::vector<HeldColumn>& released,
                       Changes& changes) {
  const auto records_of = [&](const std::vector<HeldColumn>& columns) {
    std::vector<std::uint64_t> hashes(table.rows);
    hash_rows(table.keep, hashes);
    hash_rows(columns, hashes);
    return hashes;
  };
  // A row of ranges is whole only where all the rows of its group are alike.
  const bool is_permuted = released.front().values == table.useful.front().values;
  std::tie(changes.unique_records, changes.republished_records) = count_unique_records(
      records_of(table.useful), is_permuted ? records_of(released) : std::vector<std::uint64_t>());
}

double cramers_v(const std::vector<std::uint8_t>& first, const std::vector<std::uint8_t>& second) {
  std::array<std::array<std::uint32_t, kClasses>, kClasses> counts{};
  for (std::size_t row = 0; row < first.size(); ++row) {
    ++counts[first[row]][second[row]];
  }
  std::array<double, kClasses> of_first{};
  std::array<double, kClasses> of_second{};
  for (std::size_t cell = 0; cell < kClasses * kClasses; ++cell) {
    of_first[cell / kClasses] += counts[cell / kClasses][cell % kClasses];
    of_second[cell % kClasses] += counts[cell / kClasses][cell % kClasses];
  }
  double sum = 0;
  for (std::size_t cell = 0; cell < kClasses * kClasses; ++cell) {
    if (const double count = counts[cell / kClasses][cell % kClasses]; count > 0) {
      sum += count * count / (of_first[cell / kClasses] * of_second[cell % kClasses]);
    }
  }
  const auto empty = std::max(std::ranges::count(of_first, 0), std::ranges::count(of_second, 0));
  const double freedom = kClasses - 1 - static_cast<double>(empty);
  return freedom > 0 ? std::sqrt(std::max(sum - 1, 0.0) / freedom) : 0;
}

void compare_associations(const HeldTable& table, const std::vector<HeldColumn>& released,
                          Changes& changes) {
  struct Classes {
    std::string name;
    std::vector<std::uint8_t> before{};
    std::vector<std::uint8_t> after{};
  };
  const auto width =
      static_cast<double>(std::min(released.size() + table.keep.size(), kMostPairedColumns));
  const auto step = static_cast<std::size_t>(
      std::ceil(width * width * static_cast<double>(table.rows) / kMostPairCells));
  std::vector<Classes> columns;
  const auto add = [&](const HeldColumn& before, const HeldColumn& after,
                       const ColumnScale& scale) {
    Classes& classes = columns.emplace_back(before.name);
    for (std::size_t row = 0; row < table.rows; row += step) {
      classes.before.push_back(class_of(scale, before.codes[row]));
      classes.after.push_back(class_of(scale, after.codes[row]));
    }
  };
  for (const HeldColumn& column : table.keep) {
    add(column, column, scale_of(column, {}));
  }
  for (std::size_t number = 0; number < released.size() && columns.size() < kMostPairedColumns;
       ++number) {
    add(table.useful[number], released[number], table.scales[number]);
  }
  for (auto first = columns.begin(); first != columns.end(); ++first) {
    for (auto second = first + 1; second != columns.end(); ++second) {
      const double before = cramers_v(first->before, second->before);
      if (const double after = cramers_v(first->after, second->after);
          after < before - kLeastWeakening) {
        changes.weakened.push_back({first->name, second->name, before, after});
      }
    }
  }
  std::ranges::stable_sort(changes.weakened, {},
                           [](const auto& pair) { return pair.after - pair.before; });
  changes.weakened.resize(std::min(changes.weakened.size(), kMostWeakenedListed));
}

/// The weight of each value of the column. A cell that is no number has none.
std::vector<double> weights_of(const HeldColumn& column) {
  std::array<std::vector<double>, 2> by_mark;
  for (std::size_t value = 0; value < column.values->size(); ++value) {
    for (const char mark : {'.', ','}) {
      const auto number = read_number((*column.values)[value], mark);
      by_mark[mark == '.' ? 0 : 1].push_back(number ? std::max(number->value.to_double(), 0.0) : 0);
    }
  }
  return std::ranges::min(by_mark, {},
                          [](const auto& weights) { return std::ranges::count(weights, 0); });
}

/// By class for numbers and dates, and otherwise by value.
std::vector<double> weighted_shares(const HeldColumn& column, const ColumnScale& scale,
                                    const HeldColumn& weight, const std::vector<double>& weights) {
  std::vector<double> shares(scale.is_ranked ? kClasses : column.values->size());
  double total = 0;
  for (std::size_t row = 0; row < column.rows(); ++row) {
    const std::uint32_t value = column.codes[row];
    shares[scale.is_ranked ? class_of(scale, value) : value] += weights[weight.codes[row]];
    total += weights[weight.codes[row]];
  }
  for (double& share : shares) {
    share = total > 0 ? share / total : 0;
  }
  return shares;
}

void compare_weighted(const HeldTable& table, const std::vector<HeldColumn>& released,
                      const std::string& name, Changes& changes) {
  const auto weight_among = [&](const std::vector<HeldColumn>& columns) -> const HeldColumn& {
    const auto found = std::ranges::find(columns, name, &HeldColumn::name);
    return found != columns.end() ? *found
                                  : *std::ranges::find(table.keep, name, &HeldColumn::name);
  };
  const std::vector<double> weights = weights_of(weight_among(released));
  for (std::size_t number = 0; number < released.size(); ++number) {
    const HeldColumn& column = table.useful[number];
    const ColumnScale& scale = table.scales[number];
    if (column.name == name) {
      continue;
    }
    const auto before = weighted_shares(column, scale, weight_among(table.useful), weights);
    const auto after = weighted_shares(released[number], scale, weight_among(released), weights);
    std::size_t most = 0;
    for (std::size_t value = 0; value < before.size(); ++value) {
      most = std::abs(after[value] - before[value]) > std::abs(after[most] - before[most]) ? value
                                                                                           : most;
    }
    changes.weighted.push_back({column.name,
                                !scale.is_ranked ? std::string((*column.values)[most])
                                : most < kTenths ? fmt::format("tenth {} of its values", most + 1)
                                                 : "missing",
                                before[most], after[most]});
  }
  std::ranges::stable_sort(changes.weighted, std::greater(),
                           [](const auto& share) { return std::abs(share.after - share.before); });
}

}  // namespace

Changes measure_changes(const HeldTable& table, const std::vector<HeldColumn>& released,
                        const std::optional<std::string>& survey_weight) {
  Changes changes;
  compare_cells(table, released, changes);
  count_republished(table, released, changes);
  if (released.front().values == table.useful.front().values) {
    compare_associations(table, released, changes);
    if (survey_weight) {
      compare_weighted(table, released, *survey_weight, changes);
    }
  }
  return changes;
}

}  // namespace leakbound
