#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace leakbound {

/// Takes a cell apart from the left. Each `take` returns what it took, which may be nothing.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view take_one(std::initializer_list<std::string_view> choices) {
    for (const std::string_view choice : choices) {
      if (rest_.starts_with(choice)) {
        return take(choice.size());
      }
    }
    return {};
  }

  bool skip(std::initializer_list<std::string_view> choices) { return !take_one(choices).empty(); }

  std::string_view take_run(std::string_view characters) {
    return take(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  std::string_view take_digits() { return take_run("0123456789"); }

  /// Takes any plus or minus, and returns whether it was a minus.
  bool take_minus() { return take_one({"+", "-"}) == "-"; }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

inline std::string_view without_padding(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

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
