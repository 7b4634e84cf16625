#include "table/csv/row_names.h"

#include <algorithm>
#include <set>

#include "base/cell_text.h"

namespace leakbound {
namespace {

bool all_cells_differ(Sample rows, std::size_t column) {
  std::set<std::string_view> seen;
  return std::ranges::all_of(
      rows, [&](const SampleRow& row) { return seen.insert(row.cell(column)).second; });
}

}  // namespace

bool has_short_header(Sample rows) {
  const SampleRow& header = rows.front();
  return header.width > 0 && header.used == header.width &&
         usual_width(rows.subspan(1), 1) == header.width + 1;
}

bool may_have_row_names(Sample rows) {
  return has_short_header(rows) && all_cells_differ(rows.subspan(1), 0);
}

bool starts_with_id_column(Sample rows) {
  const Sample data = rows.subspan(1);
  const auto has_digit = [](const SampleRow& row) {
    return row.cell(1).find_first_of("0123456789") != std::string_view::npos;
  };
  return ascii_lower_case(rows.front().cell(0)) == "id" && !all_cells_differ(data, 1) &&
         std::ranges::none_of(data, has_digit);
}

void name_the_row_names(SampleRow& header) {
  header.cells.insert(header.cells.begin(), kRowNamesColumn);
  ++header.width;
  ++header.filled;
  ++header.used;
}

}  // namespace leakbound
