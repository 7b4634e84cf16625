#include "model/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/cell_text.h"
#include "base/limits.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostNamesListed = 20;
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

std::string unknown_column_message(const std::string& name, const Columns& available) {
  if (const auto nearest = nearest_name(name, available)) {
    return fmt::format("there is no column {}; did you mean {}?", in_quotes(name),
                       in_quotes(*nearest));
  }
  std::string list;
  for (std::size_t i = 0; i < std::min(available.size(), kMostNamesListed); ++i) {
    list += (i == 0 ? "" : ", ") + in_quotes(available[i]);
  }
  if (available.size() > kMostNamesListed) {
    list += fmt::format(" and {} more", available.size() - kMostNamesListed);
  }
  return fmt::format("there is no column {}; the {} {}", in_quotes(name),
                     available.size() == 1 ? "only column is" : "columns are", list);
}

std::vector<std::size_t> find_columns(const Columns& available, const Columns& wanted) {
  std::vector<std::size_t> positions;
  for (const std::string& name : wanted) {
    const auto first = std::find(available.begin(), available.end(), name);
    if (first == available.end()) {
      throw InputError(unknown_column_message(name, available));
    }
    const auto second = std::find(first + 1, available.end(), name);
    if (second != available.end()) {
      throw InputError(fmt::format("columns {} and {} are both named {}; rename one of them",
                                   first - available.begin() + 1, second - available.begin() + 1,
                                   in_quotes(name)));
    }
    positions.push_back(static_cast<std::size_t>(first - available.begin()));
  }
  return positions;
}

Columns union_of(std::initializer_list<Columns> lists) {
  Columns result;
  std::set<std::string_view> seen;
  for (const Columns& list : lists) {
    for (const std::string& name : list) {
      if (seen.insert(name).second) {
        result.push_back(name);
      }
    }
  }
  return result;
}

Cells pick(const Cells& cells, const std::vector<std::size_t>& positions) {
  Cells result;
  result.reserve(positions.size());
  for (const std::size_t position : positions) {
    result.push_back(cells[position]);
  }
  return result;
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

bool has_column(const Columns& columns, std::string_view name) {
  return std::find(columns.begin(), columns.end(), name) != columns.end();
}

bool has_columns(const Columns& columns, const Columns& names) {
  return std::ranges::all_of(names, [&](const auto& name) { return has_column(columns, name); });
}

std::string unused_name(const std::string& name, const Columns& taken) {
  std::string result = name;
  for (int suffix = 2; has_column(taken, result); ++suffix) {
    result = fmt::format("{}_{}", name, suffix);
  }
  return result;
}

std::set<std::string> distinct_names(std::string_view field, const Columns& columns) {
  if (columns.size() > kMaxColumns) {
    throw InputError(fmt::format("{} names {} columns, and the limit is {}", field, columns.size(),
                                 kMaxColumns));
  }
  std::set<std::string> names;
  for (const std::string& name : columns) {
    if (!names.insert(name).second) {
      throw InputError(fmt::format("{} names column {} twice", field, in_quotes(name)));
    }
  }
  return names;
}

void validate_roles(const Columns& secret, const Columns& useful, const Columns& keep) {
  const std::set<std::string> secret_names = distinct_names("secret", secret);
  if (secret_names.empty()) {
    throw InputError("no secret column is named");
  }
  if (distinct_names("useful", useful).empty()) {
    throw InputError("no useful column is named");
  }
  for (const std::string& name : useful) {
    if (secret_names.contains(name)) {
      throw InputError(fmt::format("column {} is both secret and useful", in_quotes(name)));
    }
  }
  for (const std::string& name : distinct_names("keep", keep)) {
    if (secret_names.contains(name) || has_column(useful, name)) {
      throw InputError(fmt::format("column {} is both kept and {}", in_quotes(name),
                                   secret_names.contains(name) ? "secret" : "useful"));
    }
  }
}

}  // namespace leakbound
