#include "certify/groups.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "certify/unprotected.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

void require_of_groups(bool condition, const std::string& fault) {
  if (!condition) {
    throw Error("the groups failed their check, so nothing was released: " + fault);
  }
}

void sort_codes(const Codes& codes, std::span<const std::uint32_t> rows,
                std::vector<std::uint32_t>& sorted) {
  sorted.resize(rows.size());
  std::ranges::transform(rows, sorted.begin(), [&](std::uint32_t row) { return codes[row]; });
  std::ranges::sort(sorted);
}

bool is_same_throughout(const Codes& codes, std::span<const std::uint32_t> rows) {
  return std::ranges::all_of(rows, [&](std::uint32_t row) { return codes[row] == codes[rows[0]]; });
}

void check_column(const GroupedTable& table, const HeldColumn& useful, const HeldColumn& released) {
  const std::string fault = "the released column " + in_quotes(useful.name) + " is not its group's";
  require_of_groups(
      released.rows() == useful.rows() && (table.as_ranges || released.values == useful.values),
      fault);
  std::vector<std::uint32_t> before;
  std::vector<std::uint32_t> after;
  for (std::size_t group = 0; group < table.groups.size(); ++group) {
    if (table.as_ranges) {
      require_of_groups(is_same_throughout(released.codes, table.groups[group]), fault);
      continue;
    }
    sort_codes(useful.codes, table.groups[group], before);
    sort_codes(released.codes, table.groups[group], after);
    require_of_groups(before == after, fault);
  }
}

/// The kept and the secret cells of the rows, and a number for the counts of their group.
Counts count_by_mix(const GroupedTable& table, const MechanismSpec& roles) {
  // By the kept cells, and the secret of each row in order.
  std::map<std::pair<std::uint32_t, std::vector<std::uint32_t>>, std::uint64_t> groups_by_mix;
  std::vector<std::uint32_t> secrets;
  for (std::size_t group = 0; group < table.groups.size(); ++group) {
    sort_codes(table.secrets.codes, table.groups[group], secrets);
    ++groups_by_mix[{table.kept.codes[table.groups[group].front()], secrets}];
  }
  Columns columns = union_of({roles.keep, roles.secret});
  columns.push_back(unused_name("group", columns));
  Counts counts(columns);
  std::size_t number = 0;
  for (const auto& [mix, groups] : groups_by_mix) {
    for (auto first = mix.second.begin(); first != mix.second.end();) {
      const auto last = std::upper_bound(first, mix.second.end(), *first);
      Cells cells = table.kept.cells[mix.first];
      std::ranges::copy(table.secrets.cells[*first], std::back_inserter(cells));
      cells.push_back(std::to_string(number));
      counts.add(cells, Weight(groups * static_cast<std::uint64_t>(last - first)));
      first = last;
    }
    ++number;
  }
  return counts;
}

}  // namespace

Audit audit_as_published(const Counts& counts, const MechanismSpec& roles) {
  MechanismSpec unchanged = roles;
  unchanged.useful = {counts.columns().back()};
  unchanged.target.clear();
  unchanged.coding.clear();
  unchanged.confidence.reset();
  unchanged = showing(unchanged.useful, counts, unchanged);
  unchanged.criterion = roles.criterion;
  return audit(counts, unchanged);
}

Audit certify_groups(const GroupedTable& table, const MechanismSpec& roles,
                     std::size_t least_size) {
  for (std::size_t group = 0; group < table.groups.size(); ++group) {
    const std::span<const std::uint32_t> rows = table.groups[group];
    require_of_groups(!rows.empty() && rows.size() >= least_size, "one is too small");
    require_of_groups(is_same_throughout(table.kept.codes, rows), "one mixes kept values");
  }
  require_of_groups(table.released.size() == table.useful.size(), "a column is missing");
  for (std::size_t column = 0; column < table.useful.size(); ++column) {
    check_column(table, table.useful[column], table.released[column]);
  }
  Audit result = audit_as_published(count_by_mix(table, roles), roles);
  require_of_groups(result.holds, "the mix of secrets in one exceeds the bound");
  return result;
}

}  // namespace leakbound
