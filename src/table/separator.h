#pragma once

#include <string>
#include <string_view>

namespace leakbound {

inline constexpr std::string_view kDetectedSeparators = ",;\t|";

/// The separators that fit a sample best, where the sample starts at the first row. Several mean
/// that the file is ambiguous. A table of one column gets a comma.
std::string likely_separators(std::string_view sample);

/// For messages: "comma", "tab" and so on.
std::string separator_name(char separator);

}  // namespace leakbound
