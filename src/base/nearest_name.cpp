#include "base/nearest_name.h"

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "base/cell_text.h"

namespace leakbound {
namespace {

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
