#include "base/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostListed = 12;
constexpr std::size_t kLongestBareText = 40;

/// Rounds to a multiple of 10^-decimals. The result is compared as a double, so a value that came
/// from a short decimal, such as 0.3, stays as it is in either direction.
double rounded(double value, int decimals, Round direction) {
  const auto from_units = [&](double units) {
    return std::strtod(fmt::format("{:.0f}e{}", units, -decimals).c_str(), nullptr);
  };
  // A tie, such as 1,373 of 2,000 rows, goes the same way whichever sum it came from.
  constexpr double kPastRoundingErrors = 1 + 1e-14;
  double units = std::round(value * std::pow(10.0, decimals) * kPastRoundingErrors);
  if (direction == Round::kDown && from_units(units) > value) {
    --units;
  } else if (direction == Round::kUp && from_units(units) < value) {
    ++units;
  }
  return from_units(units);
}

/// The decimal places that show `digits` significant digits of a positive number.
int decimals_for(double value, int digits) {
  constexpr int kMostDecimals = 300;
  return std::min(kMostDecimals, digits - 1 - static_cast<int>(std::floor(std::log10(value))));
}

std::string bare_or_quoted(const std::string& text) {
  const bool bare = !text.empty() && text.size() <= kLongestBareText && text.front() != ' ' &&
                    text.back() != ' ' && text.find(',') == std::string::npos &&
                    printable(text) == text;
  return bare ? text : in_quotes(text);
}

}  // namespace

double to_digits(double value, int digits, Round direction) {
  return value > 0 && std::isfinite(value) ? rounded(value, decimals_for(value, digits), direction)
                                           : value;
}

std::string figure(double value, Round direction) {
  if (std::isinf(value)) {
    return "infinite";
  }
  if (value <= 0) {
    return "0";
  }
  return fmt::format("{:.4g}", to_digits(value, 4, direction));
}

std::string percent(double share, Round direction) {
  int decimals = 0;
  if (share > 0 && share < 1) {
    decimals = std::clamp(decimals_for(std::min(share, 1 - share), 2), 3, 10);
    share = rounded(share, decimals, direction);
  }
  if (share <= 0 || share >= 1) {
    return share <= 0 ? "0%" : "100%";
  }
  return fmt::format("{:.{}f}%", 100 * share, decimals - 2);
}

std::string confidence_level(double confidence) {
  const std::string level = fmt::format("{:.12g}", 100 * confidence);
  return (level == "100" ? "over 99.9999999999" : level) + "% confidence";
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string listed(const Columns& names) {
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
    list += (i == 0 ? "" : ", ") + bare_or_quoted(names[i]);
  }
  if (names.size() > kMostListed) {
    list += fmt::format(" and {} more", names.size() - kMostListed);
  }
  return list;
}

std::string value_name(const Cells& cells) {
  // "the chance of 1, 32.4%" would read as one number.
  const bool is_words =
      cells.size() == 1 && std::isalpha(static_cast<unsigned char>(cells[0][0])) != 0;
  return is_words ? bare_or_quoted(cells[0]) : describe_cells(cells);
}

}  // namespace leakbound
