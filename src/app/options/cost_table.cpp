#include "app/options/cost_table.h"

#include <fmt/format.h>

#include <limits>

#include "app/options/arguments.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "table/read/open_table.h"

namespace leakbound::app {
namespace {

Columns cost_columns(const Table& table, const Columns& useful) {
  if (useful.size() == 1 && !OpenTable(table).has({"from_" + useful[0]})) {
    return {"from", "to", "cost"};
  }
  Columns columns;
  for (const char* side : {"from_", "to_"}) {
    for (const std::string& name : useful) {
      columns.push_back(side + name);
    }
  }
  columns.emplace_back("cost");
  return columns;
}

std::optional<double> parse_cost(const std::string& text) {
  if (text == "inf" || text == "forbidden") {
    return std::numeric_limits<double>::infinity();
  }
  return parse_amount(text);
}

}  // namespace

Costs read_costs(Table table, const Columns& useful) {
  table.spellings = table.numbers = Lookalikes::kKeep;
  const auto width = std::ssize(useful);
  Costs costs;
  for (const auto& [cells, times] : count(table, cost_columns(table, useful))) {
    const Cells from(cells.begin(), cells.begin() + width);
    const Cells to(cells.begin() + width, cells.end() - 1);
    const auto fault = [&](const std::string& what) {
      return InputError(fmt::format("in {}, the move from {} to {} {}",
                                    in_quotes(table.path.native()), describe_cells(from),
                                    describe_cells(to), what));
    };
    const auto cost = parse_cost(cells.back());
    if (!cost) {
      throw fault(fmt::format("costs {}; a cost must be a number, 0 or more, or inf or forbidden",
                              in_quotes(cells.back())));
    }
    if (times != Weight(1) || !costs.try_emplace({from, to}, *cost).second) {
      throw fault("is listed twice");
    }
  }
  return costs;
}

}  // namespace leakbound::app
