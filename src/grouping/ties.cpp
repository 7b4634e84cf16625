#include "grouping/ties.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "model/columns.h"

namespace leakbound {
namespace {

/// A column with more values than this share of the rows is nearly unique.
constexpr double kMostTiedValues = 0.5;

/// Both must have as many values, so that either determines the other if one does.
bool determine_each_other(const HeldColumn& first, const HeldColumn& second) {
  constexpr std::uint32_t kNotSeen = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> partners(first.values->size(), kNotSeen);
  for (std::size_t row = 0; row < first.rows(); ++row) {
    std::uint32_t& partner = partners[first.codes[row]];
    if (partner != kNotSeen && partner != second.codes[row]) {
      return false;
    }
    partner = second.codes[row];
  }
  return true;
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
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::size_t values = columns[column].values->size();
    if (values < 2 || static_cast<double>(values) >
                          kMostTiedValues * static_cast<double>(columns[column].rows())) {
      continue;
    }
    for (std::size_t earlier = 0; earlier < column; ++earlier) {
      if (columns[earlier].values->size() == values &&
          determine_each_other(columns[earlier], columns[column])) {
        tie(earlier, column);
        break;
      }
    }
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
