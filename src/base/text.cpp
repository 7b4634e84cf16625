#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <numeric>

#include "base/cell_text.h"

namespace leakbound {
namespace {

constexpr std::size_t kShownAtEachEnd = 60;
constexpr std::int32_t kNotUtf8 = -1;

struct Character {
  std::int32_t code = kNotUtf8;
  std::size_t bytes = 1;
};

Character first_character(std::string_view text) {
  std::int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &code);
  return bytes > 0 ? Character{code, static_cast<std::size_t>(bytes)} : Character{};
}

bool disturbs_a_terminal(std::int32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool breaks_or_reorders =
      (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  const bool byte_order_mark = code == 0xfeff;
  return control || breaks_or_reorders || byte_order_mark;
}

std::string escaped(std::int32_t code) {
  switch (code) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    default:
      return code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
  }
}

/// The start of the character that `offset` lies in.
std::size_t character_start(std::string_view text, std::size_t offset) {
  for (int step = 0; step < 3 && (static_cast<unsigned char>(text[offset]) & 0xc0U) == 0x80U;
       ++step) {
    --offset;
  }
  return offset;
}

/// Keeps the quadratic comparison quick on a file whose first line is no header at all.
constexpr std::size_t kLongestComparedName = 200;

std::string folded(std::string_view name) {
  return ascii_lower_case(name.substr(0, kLongestComparedName));
}

/// Edit distance, where swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code == kNotUtf8) {
      return false;
    }
    text.remove_prefix(character.bytes);
  }
  return true;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code == kNotUtf8) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (disturbs_a_terminal(character.code)) {
      result += escaped(character.code);
    } else {
      result += text.substr(0, character.bytes);
    }
    text.remove_prefix(character.bytes);
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= 3 * kShownAtEachEnd) {
    return fmt::format("'{}'", printable(text));
  }
  return fmt::format("'{}...{}'", printable(text.substr(0, character_start(text, kShownAtEachEnd))),
                     printable(text.substr(character_start(text, text.size() - kShownAtEachEnd))));
}

std::string describe_cells(const Cells& cells) {
  std::string list;
  for (const std::string& cell : cells) {
    list += (list.empty() ? "" : ", ") + in_quotes(cell);
  }
  return cells.size() == 1 ? list : fmt::format("({})", list);
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  char previous = 0;
  for (const char c : text) {
    count += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
    previous = c;
  }
  return count;
}

std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& candidates) {
  const std::string wanted = folded(name);
  // A name that begins another, such as "marital" for "marital-status", ranks below any typo.
  const std::size_t most_edits = (wanted.size() + 1) / 3;
  std::size_t best = most_edits + 2;
  std::optional<std::string> nearest;
  for (const std::string& candidate : candidates) {
    const std::string other = folded(candidate);
    std::size_t distance = edit_distance(wanted, other);
    if (distance > most_edits) {
      const bool begins = std::min(wanted.size(), other.size()) >= 3 &&
                          (other.starts_with(wanted) || wanted.starts_with(other));
      distance = most_edits + (begins ? 1 : 2);
    }
    if (distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace leakbound
