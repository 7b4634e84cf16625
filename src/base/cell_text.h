#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace leakbound {

bool is_ascii(std::string_view text);
std::string ascii_lower_case(std::string_view text);

/// Without the spaces, tabs, line ends and zero bytes at either end.
std::string_view trimmed(std::string_view text);

/// The one form of UTF-8 text that looks the same: trimmed, in NFC, with plain spaces, letters and
/// digits for the no-break and full-width ones, and without characters that cannot be seen.
std::string tidied(std::string_view text);

/// What tidied texts share when they differ only in case, spacing, typography or a final full stop.
std::string standard_spelling(std::string_view text);

/// Whether the text is digits in groups of thousands, such as 12,345,678.
bool is_grouped(std::string_view text, char between);

/// The shortest plain decimal, such as 1234.5 for +1234.50, 1.234,5 and 1.2345e3.
/// Nothing for other text, for a code with a leading zero, and for 1,500, which may be either.
std::optional<std::string> standard_number(std::string_view text);

/// Loosely: whether it is digits with the signs and marks that numbers, dates and times have.
bool looks_numeric(std::string_view text);

}  // namespace leakbound
