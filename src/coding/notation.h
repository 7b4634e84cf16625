#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "coding/numbers.h"
#include "leakbound/coding.h"

// How a binned column writes its values. A date's value is its Day, so one order serves both kinds.

namespace leakbound {

inline constexpr std::string_view kNumberKind = "number";
inline constexpr std::string_view kDateKind = "date";
/// No cell showed which mark the column uses. An empty date order means the same.
inline constexpr char kUnknownMark = '\0';

/// What `cell` can mean under the kind, mark and order of `coding`: nothing, one value, or two when
/// the mark or the order is unknown and matters.
std::vector<Decimal> readings_of(std::string_view cell, const ColumnCoding& coding);

/// A plain decimal or an ISO date.
std::string plain_text(const Decimal& value, std::string_view kind);

/// Whether more of the cells are dates than are numbers.
bool are_mostly_dates(const Cells& cells);

/// Fills in the mark or the order of `coding`, where it is unknown and the cells show it. Each cell
/// then has one reading. Throws InputError for cells that are unreadable, ambiguous or at odds.
void settle_notation(const std::string& column, const Cells& cells, ColumnCoding& coding);

/// "column 'x' holds '1.234', which ...", for a cell with no reading or with two.
std::string describe_unreadable(const std::string& column, std::string_view cell,
                                const ColumnCoding& coding);

/// The two settings that would say how a number, or a date, is to be read.
Message settling_options(std::string_view kind);

}  // namespace leakbound
