#include "coding/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>

#include "base/cell_text.h"
#include "base/text.h"
#include "coding/labels.h"
#include "coding/notation.h"
#include "coding/recoder.h"
#include "model/columns.h"

namespace leakbound {
namespace {

constexpr std::size_t kSuggestedBins = 10;

/// Such as the postcode 01067, which is no quantity.
bool is_code(const std::string& cell) {
  return cell.size() > 1 && cell.front() == '0' && TextCursor(cell).take_digits() == cell;
}

/// A round width that gives about kSuggestedBins over `range`.
std::string round_width(double range, std::string_view kind) {
  constexpr double kDaysInAYear = 365.25;
  const bool dated = kind == kDateKind;
  double width = range / kSuggestedBins;
  if (dated && width < kDaysInAYear / 2) {
    if (width < 15) {
      return "1w";
    }
    return width < 60 ? "1m" : "1q";
  }
  width = dated ? std::max(width / kDaysInAYear, 1.0) : width;
  const double exponent = std::floor(std::log10(width));
  const double lead = width / std::pow(10, exponent);
  const char* digits = lead < 1.5 ? "1" : "2";
  if (lead >= 3.5) {
    digits = lead < 7 ? "5" : "10";
  }
  return Decimal(false, digits, static_cast<int>(exponent)).to_string() + (dated ? "y" : "");
}

/// Those that are further from the other numbers than these are spread, or the only negative ones.
Cells outlying_codes(const std::set<double>& numbers) {
  std::set<double> others = numbers;
  std::erase_if(others, looks_like_code);
  Cells codes;
  if (others.size() < kFewestOrdinaryNumbers) {
    return codes;
  }
  const double least = *others.begin();
  const double most = *others.rbegin();
  // Negative numbers that run on to zero, or that have only small ones above them, are a scale.
  const bool runs_to_zero = std::ranges::all_of(
      std::array{0, -1, -2}, [&](int number) { return numbers.contains(number); });
  const double lowest = least >= 0 && most > 10 && !runs_to_zero ? 0 : 2 * least - most;
  for (const double number : numbers) {
    if (number > 2 * most - least || number < lowest) {
      codes.push_back(fmt::format("{}", number));
    }
  }
  return codes;
}

}  // namespace

bool looks_like_code(double number) {
  const double size = std::abs(number);
  auto digits = static_cast<std::uint64_t>(size < 1e16 ? size : 0);
  if (static_cast<double>(digits) != size) {
    return false;
  }
  if (digits < 10) {
    return number < 0;
  }
  const std::uint64_t last = digits % 10;
  digits /= 10;
  const std::uint64_t repeated = digits % 10;
  while (digits % 10 == repeated && digits > 0) {
    digits /= 10;
  }
  return digits == 0 && repeated >= 6 && (last == repeated || (repeated == 9 && last >= 5));
}

std::vector<double> NumbersForAdvice::kept() const {
  std::vector<double> numbers{least_, most_};
  numbers.insert(numbers.end(), codes_.begin(), codes_.end());
  numbers.insert(numbers.end(), ordinary_.begin(), ordinary_.end());
  return numbers;
}

std::optional<Message> suggest_bins(const Counts& counts, const std::string& column) {
  if (counts.size() <= kMostUnbinnedValues) {
    return std::nullopt;
  }
  Cells cells;
  for (const auto& [row, weight] : counts.select({column})) {
    cells.push_back(row.front());
  }
  if (cells.size() <= kMostUnbinnedValues || std::ranges::any_of(cells, is_code)) {
    return std::nullopt;
  }
  const ColumnCoding coding{.kind = std::string(are_mostly_dates(cells) ? kDateKind : kNumberKind),
                            .decimal_mark = kUnknownMark};
  std::vector<double> values;
  for (const std::string& cell : cells) {
    const std::vector<Decimal> readings = readings_of(cell, coding);
    if (!readings.empty() && std::isfinite(readings.front().to_double())) {
      values.push_back(readings.front().to_double());
    }
  }
  // The few others will be markers, such as NA or "refused".
  if (values.size() <= kMostUnbinnedValues || 10 * values.size() < 9 * cells.size()) {
    return std::nullopt;
  }
  // The middle nine tenths, so that an outlier does not set the width.
  std::sort(values.begin(), values.end());
  const std::size_t tail = values.size() / 20;
  const double range = values[values.size() - 1 - tail] - values[tail];
  const std::string width = std::isnormal(range) ? round_width(range / 0.9, coding.kind) : "1";
  return message(
      "unbinned-column",
      "column {} holds {} different {}s, and each is taken as a category of its own. Bin it with "
      "{}, {} or {}",
      in_quotes(column), values.size(), coding.kind,
      option_for_column("quantiles", column, std::to_string(kSuggestedBins)),
      option_for_column("bin-width", column, width), option_for_column("bins", column, "EDGES"));
}

std::vector<Message> coded_secret_limits(const Coding& coding, const Columns& secret) {
  std::vector<Message> limits;
  for (const std::string& column : secret) {
    const auto found = coding.find(column);
    if (found != coding.end() && !found->second.kind.empty()) {
      limits.push_back(
          message("secret-binned",
                  "The secret {} is protected only as binned: the bound is on which bin a row "
                  "is in, not on where in that bin it lies.",
                  in_quotes(column)));
    } else if (found != coding.end() && !found->second.pooled.empty()) {
      limits.push_back(
          message("secret-pooled",
                  "The secret {} is protected only as pooled: the bound is on whether a row "
                  "has a rare value, not on which one.",
                  in_quotes(column)));
    }
  }
  return limits;
}

std::string describe_markers(Cells markers) {
  for (std::string& marker : markers) {
    marker = marker.empty() ? "an empty cell" : in_quotes(marker);
  }
  return fmt::format("{}", fmt::join(markers, " or "));
}

std::vector<Message> describe_missing(const Counts& counts, const Coding& coding) {
  std::vector<Message> sentences;
  for (const auto& [column, column_coding] : coding) {
    if (column_coding.missing.empty()) {
      continue;
    }
    const Recoder recoder(coding, {column});
    const std::size_t position = find_columns(counts.columns(), {column}).front();
    std::set<std::string> markers;
    Weight missing;
    for (const auto& [cells, weight] : counts) {
      if (recoder.apply({cells[position]}).front() == column_coding.missing_label) {
        missing += weight;
        markers.insert(cells[position]);
      }
    }
    if (!markers.empty()) {
      sentences.push_back(
          message("missing-values", "In {}, {}% of the rows hold {}, and form the category {}.",
                  in_quotes(column),
                  fmt::format("{:.3g}", 100 * missing.to_double() / counts.total().to_double()),
                  describe_markers({markers.begin(), markers.end()}), column_coding.missing_label));
    }
  }
  return sentences;
}

std::vector<Message> warn_of_missing_codes(const Counts& counts, const Coding& coding) {
  std::vector<Message> warnings;
  for (const auto& [column, own] : coding) {
    if (own.kind != kNumberKind) {
      continue;
    }
    const MissingCells missing(own);
    std::set<double> numbers;
    for (const auto& [cells, weight] : counts.select({column})) {
      if (const std::vector<Decimal> read = readings_of(cells.front(), own);
          !read.empty() && !missing.has_value(read.front())) {
        numbers.insert(read.front().to_double());
      }
    }
    if (const Cells codes = outlying_codes(numbers); !codes.empty()) {
      warnings.push_back(
          message("missing-codes",
                  "{} holds {}, far from its other numbers, and the bins took that for a number; "
                  "if it means no value, give {}",
                  in_quotes(column), fmt::format("{}", fmt::join(codes, " and ")),
                  option_for_column("missing", column, fmt::format("{}", fmt::join(codes, ",")))));
    }
  }
  return warnings;
}

}  // namespace leakbound
