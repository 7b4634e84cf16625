#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "coding/numbers.h"
#include "leakbound/coding.h"
#include "leakbound/counts.h"

// Every cell that the product composes. None starts a spreadsheet formula, or reads as a date.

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
  [[nodiscard]] const std::set<Decimal>& values() const { return values_; }

 private:
  bool is_binned_;
  std::set<std::string, std::less<>> texts_;
  std::set<Decimal> values_;
};

inline constexpr std::string_view kMissingWord = "missing";
inline constexpr std::string_view kPooledWord = "other";

/// "(-inf, 18)", "[18, 65)" and "[65, inf)". No number or date looks like these.
Cells bin_labels(const Cells& edges);
bool looks_like_bin_label(std::string_view cell);

/// "(word)", or the first of "(word 2)", "(word 3)" and so on that is not taken.
std::string word_label(std::string_view word, const std::set<std::string>& taken = {});
bool is_word_label(std::string_view label, std::string_view word);

/// "a|b", for a group that can stand for these values of one column. It equals none of the
/// column's `real_values`, unless it stands for that value alone.
std::string group_label(const std::set<std::string_view>& values,
                        const std::set<std::string_view>& real_values);

/// A group's label with its bins in the order of `labels`, and anything else last.
std::string with_bins_in_order(std::string_view label, const Cells& labels);

}  // namespace leakbound
