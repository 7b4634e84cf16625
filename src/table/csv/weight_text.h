#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "table/csv/sample.h"

namespace leakbound {

/// The decimal mark that the weights in `column` show, if they show one. Beside any separator but
/// the semicolon, which spreadsheets use where the comma is decimal, a point needs no evidence.
std::optional<char> detect_decimal_mark(Sample rows, std::size_t column, char separator);

/// The tidied weight as Weight::parse() wants it: with a decimal point, and no marks between
/// thousands. Throws InputError when it contradicts `mark`, or without one could be read two ways.
std::string plain_weight(std::string_view text, std::optional<char> mark);

/// The decimal mark that this number alone shows.
std::optional<char> decimal_mark_in(std::string_view number);

}  // namespace leakbound
