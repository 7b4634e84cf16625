#include "table/lookalikes.h"

#include <fmt/core.h>

#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "table/cell_text.h"

namespace leakbound {
namespace {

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
  std::string message = fmt::format(
      "column {0} has {1} beside {2}, which {3}; give {4} merge to count them as one value, or {4} "
      "keep to tell them apart",
      in_quotes(counts.columns()[column]), in_quotes(second), in_quotes(first),
      numbers ? "is the same number" : "differs only in case, spacing or punctuation",
      numbers ? "--numbers" : "--spellings");
  return {std::move(second), std::move(message)};
}

}  // namespace

std::optional<LookalikePair> find_lookalikes(const Counts& counts, std::size_t column,
                                             const Table& table) {
  std::unordered_map<std::string, std::string_view> by_form;
  const std::string* previous = nullptr;
  for (const auto& [cells, weight] : counts) {
    const std::string& cell = cells[column];
    if (previous != nullptr && *previous == cell) {
      continue;
    }
    previous = &cell;
    const auto number = standard_number(cell);
    if (number ? table.numbers != Lookalikes::kRefuse
               : table.spellings != Lookalikes::kRefuse || table.exact_text) {
      continue;
    }
    // The first character keeps the two kinds apart.
    const std::string_view first =
        by_form.try_emplace(number ? 'n' + *number : 's' + standard_spelling(cell), cell)
            .first->second;
    if (first != cell) {
      return describe(counts, column, std::string(first), cell);
    }
  }
  return std::nullopt;
}

std::string merged(std::string text, const Table& table) {
  if (table.spellings == Lookalikes::kMerge && !standard_number(text)) {
    text = standard_spelling(text);
  }
  if (table.numbers == Lookalikes::kMerge) {
    return standard_number(text).value_or(text);
  }
  return text;
}

}  // namespace leakbound
