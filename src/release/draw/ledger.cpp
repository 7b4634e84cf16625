#include "release/draw/ledger.h"

#include <algorithm>

#include "certify/unprotected.h"
#include "model/columns.h"
#include "model/several_bounds.h"

namespace leakbound {

const Ledger::Entry& Ledger::admit(RowKind kind) {
  const auto [entry, is_new] = kinds_.try_emplace(std::move(kind), slots_.size());
  if (is_new) {
    for (const std::uint32_t line : routes_.all()[entry->first.route].lines) {
      slots_.push_back({0, line});
    }
  }
  return *entry;
}

void Ledger::add_to(Drawn& drawn) const {
  drawn.rows.resize(routes_.lines().size());
  for (const auto& [kind, first] : kinds_) {
    for (std::size_t i = 0; i < routes_.all()[kind.route].lines.size(); ++i) {
      const Slot& slot = slots_[first + i];
      drawn.rows[slot.line] += slot.rows;
      drawn.unseen_rows += kind.covered ? 0 : slot.rows;
      if (slot.rows > 0 && !kind.secret.empty()) {
        drawn.groups[{slot.line, kind.secret}] += slot.rows;
      }
    }
  }
}

std::optional<Realised> measure_groups(const Drawn& drawn, const Routes& routes) {
  const MechanismSpec& spec = routes.spec();
  // The draws are recorded with their secrets, but with no other cell that a bound may be about.
  if (drawn.groups.empty() || !context_columns(spec).empty()) {
    return std::nullopt;
  }
  Columns columns = union_of({spec.keep, spec.secret});
  columns.push_back(unused_name("line", columns));
  Counts counts(columns);
  std::map<std::uint32_t, std::uint64_t> sizes;
  for (const auto& [group, rows] : drawn.groups) {
    const auto& [line, secret] = group;
    Cells cells = routes.kept_cells(line);
    cells.insert(cells.end(), secret.begin(), secret.end());
    cells.push_back(std::to_string(line));
    counts.add(cells, Weight(rows));
    sizes[line] += rows;
  }
  MechanismSpec roles;
  roles.secret = spec.secret;
  roles.useful = {columns.back()};
  roles.criterion = spec.criterion;
  roles.keep = spec.keep;
  roles.separately = spec.separately;
  const auto by_size = [](const auto& group) { return group.second; };
  return Realised{inspect_unprotected(counts, roles).disclosure, sizes.size(),
                  std::ranges::min_element(sizes, {}, by_size)->second};
}

}  // namespace leakbound
