#include "coding/labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/cell_text.h"
#include "coding/notation.h"

namespace leakbound {
namespace {

bool starts_a_formula(std::string_view cell) {
  TextCursor cursor(cell);
  cursor.take_run(" ");
  // Some spreadsheets take the full-width signs too.
  return cursor.skip(
      {"=", "+", "-", "@", "\t", "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20"});
}

/// Puts a backslash, which changes no meaning, before the first character that can take one.
bool escape_one_more(std::string& label) {
  for (std::size_t at = 0; at < label.size(); ++at) {
    const bool continues_a_character = (static_cast<unsigned char>(label[at]) & 0xc0U) == 0x80U;
    if (label[at] == '\\') {
      ++at;
    } else if (label[at] != '|' && !continues_a_character) {
      label.insert(at, 1, '\\');
      return true;
    }
  }
  return false;
}

}  // namespace

const Cells& usual_markers() {
  static const Cells markers = {"",    "#N/A", "-",    ".",   "<NA>", "?",  "N/A", "NA",  "NULL",
                                "NaN", "NaT",  "None", "\\N", "n/a",  "na", "nan", "null"};
  return markers;
}

std::set<std::string> given_markers(const CodingRules& rules, const std::string& column) {
  std::set<std::string> markers;
  const auto add = [&](const Cells& cells) {
    markers.emplace();
    markers.insert(cells.begin(), cells.end());
  };
  if (rules.missing) {
    add(*rules.missing);
  }
  if (rules.missing_in.contains(column)) {
    add(rules.missing_in.at(column));
  }
  return markers;
}

MissingCells::MissingCells(const ColumnCoding& coding)
    : is_binned_(!coding.kind.empty()), texts_(coding.missing.begin(), coding.missing.end()) {
  if (!coding.missing.empty()) {
    texts_.insert(coding.missing_label);
  }
  if (coding.kind != kNumberKind) {
    return;
  }
  for (const std::string& marker : coding.missing) {
    const std::vector<Decimal> readings = readings_of(marker, coding);
    if (readings.size() == 1) {
      values_.insert(readings.front());
    }
  }
}

bool MissingCells::has_text(std::string_view cell) const {
  return texts_.contains(cell) || (is_binned_ && texts_.contains(without_padding(cell)));
}

Cells bin_labels(const Cells& edges) {
  Cells labels;
  labels.reserve(edges.size() + 1);
  std::string start = "(-inf";
  for (const std::string& edge : edges) {
    labels.push_back(fmt::format("{}, {})", start, edge));
    start = '[' + edge;
  }
  labels.push_back(start + ", inf)");
  return labels;
}

bool looks_like_bin_label(std::string_view cell) {
  return (cell.starts_with('[') || cell.starts_with("(-inf")) && cell.ends_with(')') &&
         cell.find(", ") != std::string_view::npos;
}

std::string word_label(std::string_view word, const std::set<std::string>& taken) {
  std::string label = fmt::format("({})", word);
  for (int number = 2; taken.contains(label); ++number) {
    label = fmt::format("({} {})", word, number);
  }
  return label;
}

bool is_word_label(std::string_view label, std::string_view word) {
  TextCursor cursor(label);
  return cursor.skip({"("}) && cursor.skip({word}) &&
         (!cursor.skip({" "}) || !cursor.take_digits().empty()) && cursor.rest() == ")";
}

std::string group_label(const std::set<std::string_view>& values,
                        const std::set<std::string_view>& real_values) {
  std::string label;
  std::string last;
  for (const std::string_view value : values) {
    last.clear();
    for (const char c : value) {
      last += c == '|' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
    label += last + '|';
  }
  label.pop_back();
  // A spreadsheet reads a lone -3 as the number that it is.
  if (starts_a_formula(label) && !read_number(label, '.') && !read_number(label, ',')) {
    label.insert(0, 1, '\\');
  }
  while ((values.size() > 1 || label != *values.begin()) && real_values.contains(label)) {
    if (!escape_one_more(label)) {
      label += '|' + last;  // Nor does naming a value twice.
    }
  }
  return label;
}

std::string with_bins_in_order(std::string_view label, const Cells& labels) {
  std::multimap<std::ptrdiff_t, std::string_view> parts;
  for (std::size_t start = 0; start <= label.size();) {
    const std::string_view part = label.substr(start, label.find('|', start) - start);
    parts.emplace(std::ranges::find(labels, part) - labels.begin(), part);
    start += part.size() + 1;
  }
  std::string ordered;
  for (const auto& [rank, part] : parts) {
    ordered.append(part).push_back('|');
  }
  ordered.pop_back();
  return ordered;
}

}  // namespace leakbound
