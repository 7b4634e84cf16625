#include "release/grouped/held_order.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <unordered_map>

#include "release/checks/row_order.h"

namespace leakbound {
namespace {

/// The share of the secret's entropy that the order must account for.
constexpr double kSortedShare = 0.2;

bool order_follows(const HeldTable& table,
                   const std::function<std::uint32_t(std::size_t)>& value_of) {
  constexpr std::size_t kRowsAtOnce = 4096;
  std::unordered_map<std::uint64_t, std::size_t> numbers;
  // For each number, the value as text and the kept cells.
  std::vector<std::pair<std::string, std::uint32_t>> tuples;
  RowOrder order(1);
  std::vector<std::size_t> run;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const std::uint32_t value = value_of(row);
    const std::uint32_t kept = table.kept.codes[row];
    const auto [entry, is_new] =
        numbers.try_emplace(std::uint64_t{kept} << 32U | value, tuples.size());
    if (is_new) {
      tuples.emplace_back(std::to_string(value), kept);
    }
    run.push_back(entry->second);
    if (run.size() == kRowsAtOnce || row + 1 == table.rows) {
      order.add_rows(0, run);
      run.clear();
    }
  }
  return order.follows(
      [&](std::size_t /*worker*/, std::size_t tuple) {
        return RowOrder::Reading{tuples[tuple].first, tuples[tuple].second};
      },
      kOrderFalseAlarms / static_cast<double>(table.secret.size() + table.useful.size()));
}

}  // namespace

Columns columns_followed(const HeldTable& table) {
  Columns followed;
  for (const HeldColumn& column : table.secret) {
    if (order_follows(table, [&](std::size_t row) { return column.codes[row]; })) {
      followed.push_back(column.name);
    }
  }
  for (std::size_t number = 0; number < table.useful.size(); ++number) {
    // Amounts seldom repeat, so a table that is sorted by them shows only in their places.
    const HeldColumn& column = table.useful[number];
    const std::vector<std::uint8_t>& places = table.scales[number].places;
    if (order_follows(table, [&](std::size_t row) { return places[column.codes[row]]; })) {
      followed.push_back(column.name);
    }
  }
  return followed;
}

bool is_sorted_by_secret(const HeldTable& table) {
  std::vector<std::vector<std::uint32_t>> sequences(table.kept.cells.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    sequences[table.kept.codes[row]].push_back(table.secrets.codes[row]);
  }
  double entropy = 0;
  for (const std::vector<std::uint32_t>& secrets : sequences) {
    std::unordered_map<std::uint32_t, double> counts;
    for (const std::uint32_t secret : secrets) {
      ++counts[secret];
    }
    for (const auto& [secret, rows] : counts) {
      entropy += rows * std::log(static_cast<double>(secrets.size()) / rows);
    }
  }
  return evidence_of_order(sequences, static_cast<std::uint32_t>(table.secrets.cells.size())) >=
         std::max(kSortedShare * entropy, -std::log(kOrderFalseAlarms));
}

}  // namespace leakbound
