#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/arrow.h"
#include "table/arrow/value_style.h"
#include "table/csv/csv_row.h"

namespace leakbound {

/// The key, in a field's metadata, of the library whose style its values are written in.
inline constexpr std::string_view kStyleKey = "leakbound.style";

/// Whether bit `index` of an Arrow bitmap is set.
inline bool bit_at(const void* bits, std::int64_t index) {
  return ((static_cast<const std::uint8_t*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
}

inline bool is_null(const ArrowArray& array, std::int64_t row) {
  return array.null_count != 0 && array.buffers[0] != nullptr &&
         !bit_at(array.buffers[0], array.offset + row);
}

/// Turns the values of one Arrow column into the cells of a CSV file.
class ArrowColumn {
 public:
  /// Throws InputError, without the table's name, for a type that has no text.
  ArrowColumn(const ArrowSchema& field, const ValueStyle& style);

  /// Sets each of `cells` to the cell of a row, from row `first` on, and adds their text to `text`.
  /// Rows may share text. Throws InputError for a malformed array, or too much text.
  void write(const ArrowArray& array, std::int64_t first, std::vector<CellSpan>& cells,
             std::string& text) const;

  /// Sets the cells of `count` rows.
  using Writer = void (*)(const ArrowArray& array, std::int64_t first, std::size_t count,
                          const ValueStyle& style, CellSpan* cells, std::string& text);

 private:
  using LookUp = void (ArrowColumn::*)(const ArrowArray&, std::int64_t, std::vector<CellSpan>&,
                                       std::string&) const;

  template <typename Index>
  void look_up(const ArrowArray& array, std::int64_t first, std::vector<CellSpan>& cells,
               std::string& text) const;

  ValueStyle style_;
  Writer write_values_;
  /// Null unless the column is a dictionary.
  LookUp look_up_ = nullptr;
};

}  // namespace leakbound
