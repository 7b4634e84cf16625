#include "release/checks/id_column.h"

#include <algorithm>

#include "base/cell_text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

std::string read_id(const OpenTable& file, std::string_view raw) {
  // Most ids are ASCII with no space or quote, and then stand for themselves.
  if (!raw.empty() && std::ranges::all_of(raw, [](char c) { return c >= '-' && c <= 'z'; })) {
    return std::string(raw);
  }
  std::string id = file.cell_text(raw);
  if (trimmed(id).empty()) {
    throw InputError("the id is empty; give every row an id of its own");
  }
  return id;
}

bool is_decimal_id(std::string_view id) {
  // A program writes a number with one of these marks, or a decimal zero as 0E-10. An id such as
  // 12e4 is more likely to be hexadecimal.
  const auto is_mark = [](char c) { return c == '.' || c == ',' || c == '+'; };
  if (std::ranges::none_of(id, is_mark) && !id.starts_with("0E-")) {
    return false;
  }
  // A plus before the digits is that of a telephone number.
  const auto number = id.starts_with('+') ? std::nullopt : standard_number(trimmed(id));
  return number ? number->find('.') == std::string::npos : is_grouped(id, ',');
}

}  // namespace

Rows take_ids(const OpenTable& file, const Rows& rows, std::size_t width, std::size_t id_position,
              std::vector<std::string>& ids, std::vector<CellSpan>& others) {
  ids.clear();
  others.clear();
  for (std::size_t first = 0; first < rows.cells.size(); first += width) {
    const auto row = rows.cells.subspan(first, width);
    others.insert(others.end(), row.begin(), row.end() - 1);
    try {
      ids.push_back(read_id(file, rows.raw(row.back())));
    } catch (const InputError& error) {
      file.refuse_line(rows.line_of(row.back()),
                       compose("in column {}, {}", in_quotes(file.layout().columns[id_position]),
                               error.message()));
    }
  }
  Rows rest = rows;
  rest.cells = others;
  rest.made_width = rows.made_width > 0 ? width - 1 : 0;
  return rest;
}

void notice_decimal_ids(const OpenTable& file, const std::vector<std::string>& ids) {
  if (!file.findings().decimal_ids && std::ranges::any_of(ids, is_decimal_id)) {
    file.findings().decimal_ids = true;
  }
}

}  // namespace leakbound
