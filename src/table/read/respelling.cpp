#include "table/read/respelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <system_error>

#include "base/cell_text.h"

namespace leakbound {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// A decimal with more digits than a double holds, as the double that it is read as.
std::string as_double(const std::string& number) {
  double value = 0;
  if (number.size() <= std::numeric_limits<double>::digits10 ||
      number.find('.') == std::string::npos ||
      std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc()) {
    return number;
  }
  return standard_number(fmt::format("{}", value)).value_or(number);
}

/// Takes the fields of an ISO 8601 time from the front of a text.
class Fields {
 public:
  explicit Fields(std::string_view text) : text_(text) {}

  bool skip(std::string_view marks) {
    const bool found = !text_.empty() && marks.find(text_.front()) != std::string_view::npos;
    text_.remove_prefix(found ? 1 : 0);
    return found;
  }

  /// A number of exactly so many digits, below `limit`, after `mark` if one is given.
  int number(std::size_t digits, int limit, std::string_view mark = {}) {
    is_sound_ = is_sound_ && (mark.empty() || skip(mark)) && text_.size() >= digits;
    int value = 0;
    for (std::size_t i = 0; is_sound_ && i < digits; ++i, text_.remove_prefix(1)) {
      is_sound_ = is_digit(text_.front());
      value = 10 * value + (text_.front() - '0');
    }
    is_sound_ = is_sound_ && value < limit;
    return is_sound_ ? value : 0;
  }

  /// The digits of a fraction, without its last zeros.
  std::string_view decimals() {
    const std::string_view digits = text_.substr(0, text_.find_first_not_of("0123456789"));
    text_.remove_prefix(digits.size());
    return digits.substr(0, digits.find_last_not_of('0') + 1);
  }

  [[nodiscard]] bool at_end() const { return text_.empty(); }
  [[nodiscard]] bool is_sound() const { return is_sound_; }

 private:
  std::string_view text_;
  bool is_sound_ = true;
};

/// The seconds by which a zone such as Z, +01, +0100 or +01:00 is ahead of UTC.
int take_zone(Fields& fields) {
  if (fields.skip("Z")) {
    return 0;
  }
  const bool behind = fields.skip("-");
  int minutes = 60 * fields.number(2, 24, behind ? "" : "+");
  if (!fields.at_end()) {
    fields.skip(":");
    minutes += fields.number(2, 60);
  }
  return 60 * (behind ? -minutes : minutes);
}

/// A date, which stands for its midnight, a time of day, or both.
std::optional<std::string> standard_time(std::string_view cell) {
  namespace chrono = std::chrono;
  Fields fields(cell);
  const bool has_date = cell.size() > 4 && cell[4] == '-';
  std::int64_t seconds = 0;
  if (has_date) {
    const chrono::year year(fields.number(4, 10'000));
    const int month = fields.number(2, 13, "-");
    const chrono::year_month_day date = year / month / fields.number(2, 32, "-");
    if (!date.ok()) {
      return std::nullopt;
    }
    seconds = chrono::seconds(chrono::sys_days(date).time_since_epoch()).count();
  }
  std::string_view decimals;
  bool has_zone = false;
  if (!has_date || fields.skip(" T")) {
    seconds += std::int64_t{3600} * fields.number(2, 24);
    seconds += std::int64_t{60} * fields.number(2, 60, ":");
    if (fields.skip(":")) {
      seconds += fields.number(2, 60);
      decimals = fields.skip(".") ? fields.decimals() : "";
    }
    has_zone = has_date && !fields.at_end();
    seconds -= has_zone ? take_zone(fields) : 0;
  }
  if (!fields.is_sound() || !fields.at_end()) {
    return std::nullopt;
  }
  return fmt::format("{} {} {}.{}", has_date, has_zone, seconds, decimals);
}

}  // namespace

std::optional<Meaning> meaning_of(std::string_view cell) {
  using Kind = Meaning::Kind;
  if (is_among(cell, {"", "NaN", "nan"})) {
    return Meaning{Kind::kNull, ""};
  }
  if (is_among(cell, {"NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None"})) {
    return Meaning{Kind::kNull, "", false};
  }
  const std::string word = ascii_lower_case(cell);
  if (const bool yes = is_among(word, {"true", "t", "yes"});
      yes || is_among(word, {"false", "f", "no"})) {
    return Meaning{Kind::kTruth, yes ? "1" : "0", is_among(word, {"true", "false"})};
  }
  // Programs read the code 01 as 1.
  std::string_view digits = cell;
  while (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) {
    digits.remove_prefix(1);
  }
  if (const auto number = standard_number(digits)) {
    return Meaning{Kind::kNumber, as_double(*number), digits.size() == cell.size()};
  }
  if (auto time = standard_time(cell)) {
    return Meaning{Kind::kTime, std::move(*time)};
  }
  return std::nullopt;
}

Respelling::Respelling(const Cells& known) {
  for (const std::string& text : std::set(known.begin(), known.end())) {
    if (auto meaning = meaning_of(text)) {
      by_meaning_[{meaning->kind, std::move(meaning->value)}].push_back(
          {text, meaning->is_written});
    }
  }
}

std::string Respelling::apply(std::string cell) const {
  const auto meaning = by_meaning_.empty() ? std::nullopt : meaning_of(cell);
  const auto found =
      meaning ? by_meaning_.find({meaning->kind, meaning->value}) : by_meaning_.end();
  // A mechanism that tells two spellings apart leaves no way to choose between them.
  if (!meaning || found == by_meaning_.end() || found->second.size() > 1) {
    return cell;
  }
  const Known& known = found->second.front();
  if (cell != known.text && !meaning->is_written && !known.is_written) {
    return cell;
  }
  const std::scoped_lock lock(mutex_);
  seen_[known.text].insert(std::move(cell));
  return known.text;
}

std::optional<std::pair<std::string, std::string>> Respelling::clash() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [value, cells] : seen_) {
    if (cells.size() > 1) {
      return std::pair(*std::next(cells.begin()), *cells.begin());
    }
  }
  return std::nullopt;
}

bool Respelling::changed_any() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(seen_, [](const auto& entry) {
    return entry.second.size() > 1 || *entry.second.begin() != entry.first;
  });
}

}  // namespace leakbound
