#include "base/json_text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <cmath>
#include <cstdint>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (std::string_view rest = text; !rest.empty();) {
    std::int32_t code = 0;
    const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                        static_cast<utf8proc_ssize_t>(rest.size()), &code);
    if (bytes <= 0) {
      throw InputError(fmt::format("{} is not UTF-8, so JSON cannot hold it", in_quotes(text)));
    }
    const std::string_view character = rest.substr(0, static_cast<std::size_t>(bytes));
    rest.remove_prefix(character.size());

    const bool plain_ascii = code >= ' ' && code <= '~';
    if (code == '"' || code == '\\') {
      json += '\\';
      json += character;
    } else if (plain_ascii || code > 0xffff || printable(character) == character) {
      json += character;
    } else {
      json += fmt::format("\\u{:04x}", code);
    }
  }
  return json + '"';
}

std::string json_strings(const std::vector<std::string>& texts) {
  std::string json = "[";
  for (const std::string& text : texts) {
    json += json.size() > 1 ? ", " : "";
    json += json_string(text);
  }
  return json + ']';
}

std::string json_number(double value) {
  // Adding zero turns -0 into 0.
  const std::string digits = fmt::format("{}", value + 0.0);
  return std::isfinite(value) ? digits : '"' + digits + '"';
}

}  // namespace leakbound
