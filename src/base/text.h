#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound {

bool is_utf8(std::string_view text);

/// A line ends in LF, CRLF or a lone CR.
std::size_t count_line_ends(std::string_view text);

/// The user's text, safe to show on a terminal: control characters, characters that reorder a
/// line, and bytes that are not UTF-8 are escaped.
std::string printable(std::string_view text);

/// For messages: the printable text in single quotes. A long text loses its middle, so that the
/// end of a path stays visible.
std::string in_quotes(std::string_view text);

/// For messages: 'a' for one cell, and ('a', 'b') for several.
std::string describe_cells(const Cells& cells);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& candidates);

}  // namespace leakbound
