#include "model/lookalikes.h"

#include <algorithm>

#include "base/cell_text.h"
#include "base/text.h"

namespace leakbound {
namespace {

/// Nothing when the table does not refuse lookalikes of this kind.
std::optional<std::string> form_to_compare(std::string_view cell, const Table& table) {
  const bool refuses = standard_number(cell)
                           ? table.numbers == Lookalikes::kRefuse
                           : table.spellings == Lookalikes::kRefuse && !table.exact_text;
  return refuses ? std::optional(standard_form(cell)) : std::nullopt;
}

LookalikePair describe(const Counts& counts, std::size_t column, std::string first,
                       std::string second) {
  double lead = 0;
  for (const auto& [cells, weight] : counts) {
    if (cells[column] == first || cells[column] == second) {
      lead += cells[column] == first ? weight.to_double() : -weight.to_double();
    }
  }
  if (lead < 0) {
    std::swap(first, second);
  }
  const bool numbers = standard_number(first).has_value();
  const char* const setting = numbers ? "numbers" : "spellings";
  Message both =
      message("lookalike-values",
              "column {} has {} beside {}, which {}; give {} to count them as one value, or {} to "
              "tell them apart",
              in_quotes(counts.columns()[column]), in_quotes(second), in_quotes(first),
              numbers ? "is the same number" : "differs only in case, spacing or punctuation",
              option(setting, "merge"), option(setting, "keep"));
  return {std::move(second), std::move(both)};
}

}  // namespace

std::optional<LookalikePair> find_lookalikes(const Counts& counts, std::size_t column,
                                             const Table& table) {
  // Sorting hashes of the forms takes far less time and memory than a map of the forms.
  std::vector<std::pair<std::size_t, std::string_view>> hashed;
  for (const auto& [cells, weight] : counts) {
    const std::string& cell = cells[column];
    if (hashed.empty() || hashed.back().second != cell) {
      if (const auto form = form_to_compare(cell, table)) {
        hashed.emplace_back(std::hash<std::string>()(*form), cell);
      }
    }
  }
  std::ranges::sort(hashed);
  hashed.erase(std::unique(hashed.begin(), hashed.end()), hashed.end());

  // The first in byte order, so that the choice does not depend on the hash.
  std::optional<std::pair<std::string_view, std::string_view>> first;
  for (std::size_t i = 0; i < hashed.size(); ++i) {
    for (std::size_t j = i + 1; j < hashed.size() && hashed[j].first == hashed[i].first; ++j) {
      const std::pair pair(hashed[i].second, hashed[j].second);
      if (form_to_compare(pair.first, table) == form_to_compare(pair.second, table)) {
        first = std::min(first.value_or(pair), pair);
        break;
      }
    }
  }
  if (!first) {
    return std::nullopt;
  }
  return describe(counts, column, std::string(first->first), std::string(first->second));
}

std::string standard_form(std::string_view cell) {
  // The last character keeps the two kinds apart.
  const auto number = standard_number(cell);
  return number ? *number + 'n' : standard_spelling(cell) + 's';
}

}  // namespace leakbound
