#include "release/checks/partition_counts.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/error.h"
#include "release/checks/partition_evidence.h"

namespace leakbound {

std::size_t PartitionCounts::kind_of(const Cells& kept, const Cells& cells) {
  if (cells.size() != columns_) {
    throw InputError("the check on partitions needs one cell for each of its columns");
  }
  return kinds_.try_emplace({kept, cells}, kinds_.size()).first->second;
}

void PartitionCounts::add(std::uint64_t partition, std::size_t kind, std::uint64_t rows) {
  entries_.push_back({.partition = partition, .kind = kind, .rows = rows});
}

std::vector<std::size_t> PartitionCounts::followed(double false_alarms,
                                                   std::span<const std::uint64_t> groups) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < columns_; ++column) {
    if (evidence(column, groups) >= std::log(static_cast<double>(columns_) / false_alarms)) {
      columns.push_back(column);
    }
  }
  return columns;
}

double PartitionCounts::evidence(std::size_t column, std::span<const std::uint64_t> groups) const {
  // Values are numbered in the order of their cells, since the order in which they came depends on
  // the deal.
  std::map<std::string_view, std::uint64_t> values;
  for (const auto& [cells, kind] : kinds_) {
    values[cells.second[column]] = 0;
  }
  for (std::uint64_t next = 0; auto& [cell, number] : values) {
    number = next++;
  }
  std::map<Cells, std::size_t> strata;
  std::vector<std::pair<std::size_t, std::uint64_t>> stratum_and_value(kinds_.size());
  for (const auto& [cells, kind] : kinds_) {
    stratum_and_value[kind] = {strata.try_emplace(cells.first, strata.size()).first->second,
                               values.at(cells.second[column])};
  }
  std::vector<std::vector<PartitionCell>> tables(strata.size());
  for (const Entry& entry : entries_) {
    const auto [stratum, value] = stratum_and_value[entry.kind];
    tables[stratum].push_back(
        {.partition = groups.empty() ? entry.partition : groups[entry.partition],
         .value = value,
         .rows = entry.rows});
  }
  return evidence_of_partitioning(std::move(tables));
}

}  // namespace leakbound
