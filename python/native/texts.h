#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "bindings.h"
#include "table/csv/csv_writer.h"

// Text and small tables between the core and Python. Paths and arguments need not be UTF-8.

namespace leakbound::python {

/// Bytes that are not UTF-8 become surrogates, as in os.fsdecode().
inline nb::str to_python(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

inline nb::list to_python(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) {
    list.append(to_python(text));
  }
  return list;
}

/// Takes bytes as they are, and undoes to_python() for a str.
inline std::string from_python(nb::handle text) {
  const auto bytes = nb::cast<nb::bytes>(nb::isinstance<nb::bytes>(text)
                                             ? nb::borrow(text)
                                             : text.attr("encode")("utf-8", "surrogateescape"));
  return {bytes.c_str(), bytes.size()};
}

inline std::vector<std::string> each_from_python(nb::handle texts) {
  std::vector<std::string> all;
  for (const nb::handle text : texts) {
    all.push_back(from_python(text));
  }
  return all;
}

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
