#pragma once

#include <set>
#include <string>
#include <string_view>

#include "leakbound/counts.h"

// Every cell that the product composes. None starts a spreadsheet formula, or reads as a date.

namespace leakbound {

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
