#pragma once

#include <array>
#include <cstddef>

#include "bindings.h"
#include "table/csv/text_table.h"
#include "texts.h"

namespace leakbound::python {

/// The name, the kind and the cells of each column, as leakbound._tables._small_tables takes them.
inline nb::list columns_of(const TextTable& table) {
  constexpr std::array kKindNames = {"text", "whole", "real", "boolean"};
  nb::list columns;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    nb::list cells;
    for (const Cells& row : table.rows) {
      cells.append(to_python(row[c]));
    }
    const CellKind kind = table.kinds.empty() ? CellKind::kText : table.kinds[c];
    columns.append(nb::make_tuple(to_python(table.columns[c]),
                                  kKindNames.at(static_cast<std::size_t>(kind)), cells));
  }
  return columns;
}

}  // namespace leakbound::python
