#include "release/checks/partition_watch.h"

#include <algorithm>
#include <cmath>

#include "leakbound/error.h"
#include "model/columns.h"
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

Columns watched_columns(const Router& router) {
  const MechanismSpec& spec = router.routes().spec();
  Columns columns = router.has_secret() ? spec.secret : Columns();
  columns.insert(columns.end(), spec.useful.begin(), spec.useful.end());
  return columns;
}

Cells watched_cells(const Router& router, const RowKind& kind) {
  if (!kind.covered) {
    return Cells(watched_columns(router).size());
  }
  const MechanismSpec& spec = router.routes().spec();
  Cells cells = kind.secret;
  for (const std::size_t position : find_columns(spec.reads, spec.useful)) {
    cells.push_back(router.routes().all()[kind.route].input[position]);
  }
  return cells;
}

PartitionWatch::PartitionWatch(std::vector<TablePart> parts, const Router& router,
                               std::size_t workers)
    : parts_(std::move(parts)),
      router_(router),
      columns_(watched_columns(router)),
      counts_(columns_.size()),
      kinds_(workers) {
  if (parts_.size() < 2) {
    parts_.clear();
  }
  end_full_parts();
}

void PartitionWatch::add_rows(std::size_t worker, std::span<const std::size_t> tuples,
                              const KindOfTuple& kind) {
  std::vector<std::size_t>& kinds = kinds_[worker];
  while (!tuples.empty() && part_ < parts_.size()) {
    const auto run =
        tuples.first(std::min<std::uint64_t>(tuples.size(), parts_[part_].rows - rows_));
    for (const std::size_t tuple : run) {
      while (tuple >= kinds.size()) [[unlikely]] {
        kinds.push_back(number_of(kind(kinds.size())));
      }
      if (rows_by_kind_[kinds[tuple]]++ == 0) {
        seen_kinds_.push_back(kinds[tuple]);
      }
    }
    rows_ += run.size();
    tuples = tuples.subspan(run.size());
    end_full_parts();
  }
}

std::size_t PartitionWatch::number_of(const RowKind& kind) {
  const Route& route = router_.routes().all()[kind.route];
  const std::size_t number =
      counts_.kind_of({std::to_string(route.stratum)}, watched_cells(router_, kind));
  rows_by_kind_.resize(std::max(rows_by_kind_.size(), number + 1));
  return number;
}

void PartitionWatch::end_full_parts() {
  for (; part_ < parts_.size() && rows_ == parts_[part_].rows; ++part_) {
    for (const std::size_t kind : seen_kinds_) {
      counts_.add(part_, kind, std::exchange(rows_by_kind_[kind], 0));
    }
    seen_kinds_.clear();
    rows_ = 0;
  }
}

Columns PartitionWatch::followed() const {
  std::vector<std::uint64_t> folders(parts_.size());
  std::ranges::transform(parts_, folders.begin(), &TablePart::folder);
  // Small files hide what their folder shows, and a folder averages out what its files show.
  const std::size_t distinct = std::set(folders.begin(), folders.end()).size();
  const bool has_both = distinct > 1 && distinct < parts_.size();
  const double each = kPartitionFalseAlarms / (has_both ? 2 : 1);
  std::vector<std::size_t> positions = counts_.followed(each);
  if (has_both) {
    const std::vector<std::size_t> more = counts_.followed(each, folders);
    positions.insert(positions.end(), more.begin(), more.end());
    std::ranges::sort(positions);
  }
  Columns columns;
  for (const std::size_t position : positions) {
    if (!has_column(columns, columns_[position])) {
      columns.push_back(columns_[position]);
    }
  }
  return columns;
}

}  // namespace leakbound
