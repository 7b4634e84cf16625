#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "leakbound/counts.h"

// Numbers and names as a summary shows them.

namespace leakbound {

/// A limit is rounded away from what it limits, so that the sentence that states it stays true.
enum class Round { kDown, kNearest, kUp };

/// To so many significant digits. What is not a positive, finite number stays as it is.
double to_digits(double value, int digits, Round direction);

/// Four significant digits, or "infinite".
std::string figure(double value, Round direction = Round::kNearest);

/// "32.4%", with more decimals near 0% and 100%.
std::string percent(double share, Round direction = Round::kNearest);

/// "95% confidence". It is never rounded up to 100%.
std::string confidence_level(double confidence);

/// "30,162"
std::string with_commas(std::uint64_t number);

/// "1 row", "30,162 rows"
std::string counted(std::uint64_t number, std::string_view noun);

/// "a, b, c", ending in "and 9 more" when there are many.
std::string listed(const Columns& names);

/// One value of a secret: bare when it reads as words, and otherwise in quotes.
std::string value_name(const Cells& cells);

}  // namespace leakbound
