#include "release/row_order.h"

#include <functional>
#include <string>
#include <utility>

#include "table/columns.h"

namespace leakbound {

RowOrder::RowOrder(const Columns& counted, Columns columns, std::size_t workers)
    : columns_(std::move(columns)), positions_(find_columns(counted, columns_)), shares_(workers) {}

void RowOrder::add_tuple(std::size_t worker, const Cells& cells) {
  std::size_t hash = 0;
  for (const std::size_t position : positions_) {
    hash = 31 * hash + std::hash<std::string>()(cells[position]);
  }
  shares_[worker].hashes.push_back(hash);
}

void RowOrder::add_rows(std::size_t worker, std::span<const std::size_t> tuples) {
  Share& share = shares_[worker];
  std::uint64_t changes = 0;
  for (std::size_t row = 1; row < tuples.size(); ++row) {
    changes += share.hashes[tuples[row]] != share.hashes[tuples[row - 1]] ? 1 : 0;
  }
  share.changes += changes;
  share.neighbours += tuples.empty() ? 0 : tuples.size() - 1;
}

bool RowOrder::is_grouped(const Counts& counts) const {
  // With fewer, a shuffled table could look grouped by chance.
  constexpr double kFewestExpectedChanges = 20;
  double chance_of_change = 1;
  for (const auto& [cells, weight] : counts.select(columns_)) {
    const double share = weight.to_double() / counts.total().to_double();
    chance_of_change -= share * share;
  }
  std::uint64_t neighbours = 0;
  std::uint64_t changes = 0;
  for (const Share& share : shares_) {
    neighbours += share.neighbours;
    changes += share.changes;
  }
  const double expected = chance_of_change * static_cast<double>(neighbours);
  return expected >= kFewestExpectedChanges && static_cast<double>(changes) < expected / 2;
}

}  // namespace leakbound
