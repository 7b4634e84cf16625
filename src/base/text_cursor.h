#pragma once

#include <algorithm>
#include <initializer_list>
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

}  // namespace leakbound
