#include <fmt/core.h>

#include <algorithm>

#include "methods/representation/functions.h"

namespace leakbound::representation {
namespace {

// Cuts this close differ only by the rounding of the probabilities.
constexpr long double kSameCut = 1e-14L;

// Where one secret value moves on to its next useful value.
struct Cut {
  long double place;
  std::uint32_t secret;
  std::uint32_t useful;
};

// Long doubles keep the width of a narrow cell accurate, and with it the cell's independence of S.
std::vector<Cut> cuts_of(const std::vector<Sparse>& rows) {
  std::vector<Cut> cuts;
  for (std::uint32_t s = 0; s < rows.size(); ++s) {
    long double total = 0;
    for (const Entry& entry : rows[s]) {
      total += entry.value;
    }
    long double before = 0;
    for (const auto& [y, share] : rows[s]) {
      cuts.push_back({before / total, s, y});
      before += share;
    }
  }
  std::stable_sort(cuts.begin(), cuts.end(),
                   [](const Cut& a, const Cut& b) { return a.place < b.place; });
  return cuts;
}

}  // namespace

void require_room(std::size_t functions, std::size_t secrets) {
  if (functions * secrets > kMostFunctionEntries) {
    throw Unmet(
        fmt::format("at most {} outputs for {} secret values, and this table takes more (bin the "
                    "columns, or name fewer)",
                    kMostFunctionEntries / secrets, secrets));
  }
}

Representation by_intervals(const std::vector<Sparse>& rows) {
  const std::vector<Cut> cuts = cuts_of(rows);
  Representation result;
  std::vector<std::size_t> cuts_passed;
  long double start = 0;
  for (std::size_t passed = 1; passed <= cuts.size(); ++passed) {
    const long double end = passed < cuts.size() ? cuts[passed].place : 1;
    if (end - start > kSameCut) {
      result.weights.push_back(static_cast<double>(end - start));
      cuts_passed.push_back(passed);
      start = end;
    }
  }
  require_room(cuts_passed.size(), rows.size());
  Function function(rows.size());
  std::size_t next = 0;
  for (const std::size_t passed : cuts_passed) {
    for (; next < passed; ++next) {
      function[cuts[next].secret] = cuts[next].useful;
    }
    result.functions.push_back(function);
  }
  return result;
}

}  // namespace leakbound::representation
