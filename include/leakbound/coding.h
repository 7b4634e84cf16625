#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "leakbound/counts.h"

namespace leakbound {

/// How a column of numbers or dates is cut. Set one of the first three.
struct BinRule {
  /// Rising numbers or dates. Each is the first value of a bin.
  Cells edges{};
  /// A number, or for dates a span such as "1y".
  std::optional<std::string> width{};
  /// This many bins of nearly equal weight.
  std::optional<std::size_t> quantiles{};
};

/// How cells are to become categories. By default each distinct cell is one.
struct CodingRules {
  std::map<std::string, BinRule> bins{};
  /// The cells that mean "no value". They become one category, in every column.
  std::optional<Cells> missing{};
  /// More such cells, for single columns.
  std::map<std::string, Cells> missing_in{};
  /// For each column, the fewest rows that a value needs in order to escape pooling.
  std::map<std::string, std::uint64_t> pool_below{};
  /// Makes one value of cells that differ only in case, spacing, typography or a final full stop,
  /// and of one number written in two ways. Read the table with Lookalikes::kKeep for these.
  bool merge_spellings = false;
  bool merge_numbers = false;
  /// '.' or ','. Detected when unset.
  std::optional<char> decimal_mark{};
  /// "ymd", "dmy" or "mdy". Detected when unset.
  std::optional<std::string> date_order{};
};

/// The rules for one column, with all that depends on a table settled.
struct ColumnCoding {
  /// "number" or "date" for a binned column, otherwise empty.
  std::string kind{};
  /// Rising, as plain decimals or ISO dates.
  Cells edges{};
  /// One for each bin: below the first edge, then from each edge on.
  Cells labels{};
  /// For a binned column, '\0' and an empty order mean that no cell showed them.
  char decimal_mark = '.';
  std::string date_order{};
  Cells missing{};
  std::string missing_label{};
  Cells pooled{};
  std::string pooled_label{};
  /// Values that also stand for every other way of writing them.
  Cells merged{};

  bool operator==(const ColumnCoding& other) const = default;
};

/// How cells become categories, by column name: bins, pools and missing values. A column that is
/// absent is taken as it stands. For the character encoding of a file, see Table::encoding.
using Coding = std::map<std::string, ColumnCoding>;

/// Settles `rules` on a table. Throws InputError when they do not fit it.
Coding fit_coding(const Counts& counts, const CodingRules& rules);

/// The counts of the categories. Each label stands for itself, so coding twice changes nothing.
Counts recode(const Counts& counts, const Coding& coding);

}  // namespace leakbound
