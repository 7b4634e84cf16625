#include "app/results/record.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>

#include "base/text.h"

namespace leakbound::app {

std::string json_line(const Json& object) {
  // Only an indented dump has spaces after its colons. No string in it holds a raw line end.
  std::string line;
  for (const char c : object.dump(0)) {
    if (c == '\x7f') {
      // printable() would escape this one character in a way that JSON does not know.
      line += "\\u007f";
    } else if (c != '\n') {
      line += c;
    } else if (line.ends_with(',')) {
      line += ' ';
    }
  }
  return printable(line);
}

Json number_as_json(double value) {
  constexpr double kFirstWithExponent = 1e16;
  if (!std::isfinite(value)) {
    return fmt::to_string(value);
  }
  const bool is_whole = value == std::trunc(value) && std::abs(value) < kFirstWithExponent;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

std::string text_as_json(const std::string& text) { return is_utf8(text) ? text : printable(text); }

}  // namespace leakbound::app
