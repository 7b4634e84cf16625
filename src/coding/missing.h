#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "coding/decimal.h"
#include "leakbound/coding.h"

namespace leakbound {

/// What spreadsheets, databases and statistics packages write for "no value". None is a number or
/// a date, so a binned column loses nothing by always taking them so.
const Cells& usual_markers();

/// The markers that `rules` give `column`, with the empty cell. None when no rule covers it.
std::set<std::string> given_markers(const CodingRules& rules, const std::string& column);

/// Tells the cells of one column that mean "no value".
class MissingCells {
 public:
  explicit MissingCells(const ColumnCoding& coding);

  /// In a binned column, padding is ignored.
  [[nodiscard]] bool has_text(std::string_view cell) const;
  /// In a column of numbers, the marker -1 also covers -1.0.
  [[nodiscard]] bool has_value(const Decimal& value) const { return values_.contains(value); }

 private:
  bool is_binned_;
  std::set<std::string, std::less<>> texts_;
  std::set<Decimal> values_;
};

}  // namespace leakbound
