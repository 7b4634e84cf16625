#include "release/checks/published_cells.h"

#include <algorithm>
#include <map>

#include "base/cell_text.h"
#include "model/columns.h"

namespace leakbound {

bool runs_as_formula(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of(" \t\r\n"), cell.size()));
  if (cell.size() < 2) {
    return false;
  }
  if (cell.front() != '+' && cell.front() != '-') {
    return cell.front() == '=' || cell.front() == '@';
  }
  // A signed number is only a number, however its digits are grouped, and dashes are only text.
  TextCursor rest(cell.substr(1));
  while (!rest.take_digits().empty() ||
         rest.skip({".", ",", "%", "e+", "E+", "e-", "E-", "e", "E"})) {
  }
  return !rest.rest().empty() && cell.find_first_not_of('-') != std::string_view::npos;
}

std::optional<std::string> find_formula(const Columns& header, const Routes& routes,
                                        const Drawn& drawn) {
  if (const auto name = std::ranges::find_if(header, runs_as_formula); name != header.end()) {
    return *name;
  }
  for (std::uint32_t line = 0; line < drawn.rows.size(); ++line) {
    for (const Cells* cells : {&routes.kept_cells(line), &routes.output_cells(line)}) {
      const auto cell = std::ranges::find_if(*cells, runs_as_formula);
      if (drawn.rows[line] > 0 && cell != cells->end()) {
        return *cell;
      }
    }
  }
  return std::nullopt;
}

void compare_with_table(const Counts& table, const Routes& routes, const Drawn& drawn,
                        Release& release) {
  const MechanismSpec& spec = routes.spec();
  const Columns record = union_of({spec.keep, spec.useful});
  const Columns written = union_of({spec.keep, spec.columns});
  std::map<Cells, std::uint64_t> released;
  if (has_columns(written, record)) {
    const std::vector<std::size_t> positions = find_columns(written, record);
    for (std::uint32_t line = 0; line < drawn.rows.size(); ++line) {
      if (drawn.rows[line] > 0) {
        released[pick(routes.cells(line), positions)] += drawn.rows[line];
      }
    }
  }
  bool has_true_counts = written == record && drawn.unseen_rows == 0;
  for (const auto& [cells, weight] : table.select(record)) {
    const auto found = released.find(cells);
    const std::uint64_t times = found == released.end() ? 0 : found->second;
    has_true_counts = has_true_counts && weight.count() == times;
    if (weight.count() == 1 && !spec.learned) {
      ++release.unique_records;
      release.republished_records += times > 0 ? 1 : 0;
    }
  }
  release.internal.has_true_counts = has_true_counts;
}

}  // namespace leakbound
