#include "grouping/ties.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "coding/labels.h"
#include "model/columns.h"

namespace leakbound {
namespace {

/// A column with more values than this share of the rows is nearly unique.
constexpr double kMostTiedValues = 0.5;

/// The share of the rows in which just one of two tied columns may be missing.
constexpr double kMostHalfMissing = 0.05;

/// A column that could be tied, and which of its values are missing cells.
struct Tieable {
  std::size_t position = 0;
  std::vector<bool> is_missing{};
  std::size_t real_values = 0;
};

/// Both must have as many real values, so that either determines the other if one does.
bool determine_each_other(std::span<const HeldColumn> columns, const Tieable& first,
                          const Tieable& second) {
  constexpr std::uint32_t kNotSeen = std::numeric_limits<std::uint32_t>::max();
  const Codes& ours = columns[first.position].codes;
  const Codes& theirs = columns[second.position].codes;
  std::vector<std::uint32_t> partners(first.is_missing.size(), kNotSeen);
  double half_missing = 0;
  for (std::size_t row = 0; row < ours.size(); ++row) {
    if (first.is_missing[ours[row]] || second.is_missing[theirs[row]]) {
      half_missing += first.is_missing[ours[row]] != second.is_missing[theirs[row]] ? 1 : 0;
      continue;
    }
    std::uint32_t& partner = partners[ours[row]];
    if (partner != kNotSeen && partner != theirs[row]) {
      return false;
    }
    partner = theirs[row];
  }
  // Two columns that are nearly always missing would otherwise be tied by that alone.
  return half_missing <=
         (first.real_values > 1 ? kMostHalfMissing * static_cast<double>(ours.size()) : 0);
}

}  // namespace

std::vector<std::vector<std::size_t>> tie_columns(std::span<const HeldColumn> columns,
                                                  const std::vector<Columns>& together) {
  // Each column has the position of the first in its set.
  std::vector<std::size_t> firsts(columns.size());
  std::iota(firsts.begin(), firsts.end(), 0);
  const auto tie = [&](std::size_t one, std::size_t other) {
    const auto [kept, dropped] = std::minmax({firsts[one], firsts[other]});
    std::ranges::replace(firsts, dropped, kept);
  };
  std::vector<Tieable> earlier;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Texts& values = *columns[column].values;
    if (values.size() < 2 || static_cast<double>(values.size()) >
                                 kMostTiedValues * static_cast<double>(columns[column].rows())) {
      continue;
    }
    Tieable own{column};
    for (std::size_t value = 0; value < values.size(); ++value) {
      own.is_missing.push_back(has_column(usual_markers(), values[value]));
      own.real_values += own.is_missing.back() ? 0 : 1;
    }
    // A marker such as "None" may also be the label of a code.
    Tieable whole{column, std::vector<bool>(values.size()), values.size()};
    for (const Tieable* view : {&own, &whole}) {
      const auto partner = std::ranges::find_if(earlier, [&](const Tieable& other) {
        return other.real_values == view->real_values &&
               determine_each_other(columns, other, *view);
      });
      if (partner != earlier.end()) {
        tie(partner->position, column);
      }
    }
    if (own.real_values < values.size()) {
      earlier.push_back(std::move(whole));
    }
    earlier.push_back(std::move(own));
  }
  for (const Columns& names : together) {
    const std::vector<std::size_t> positions = find_columns(names_of(columns), names);
    for (const std::size_t position : positions) {
      tie(positions.front(), position);
    }
  }
  std::map<std::size_t, std::vector<std::size_t>> by_first;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    by_first[firsts[column]].push_back(column);
  }
  std::vector<std::vector<std::size_t>> sets;
  sets.reserve(by_first.size());
  for (auto& [first, set] : by_first) {
    sets.push_back(std::move(set));
  }
  return sets;
}

}  // namespace leakbound
