#include "coding/small_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "coding/rules.h"
#include "table/columns.h"

namespace leakbound {
namespace {

bool is_small(const std::pair<const Cells, Weight>& value) {
  return *value.second.count() < kFewestSafeRows;
}

/// Pooling goes column by column, so it cannot help when only the combinations are rare.
std::string way_out(const Counts& values, const Coding& coding) {
  for (const std::string& column : values.columns()) {
    const Counts alone = values.select({column});
    const bool is_pooled = coding.contains(column) && !coding.at(column).pooled.empty();
    if (!is_pooled && std::any_of(alone.begin(), alone.end(), is_small)) {
      return fmt::format(
          "Pool them with --pool-below {}, or bin numbers and dates with --quantiles",
          kFewestSafeRows);
    }
  }
  return values.columns().size() > 1
             ? "Name fewer columns, or coarsen them with wider bins or a higher --pool-below"
             : "Raise --pool-below, so that the pool takes in more values";
}

}  // namespace

SmallValues find_small_values(const Counts& counts, const MechanismSpec& spec) {
  if (!counts_rows(counts)) {
    return {};
  }
  const Counts values = counts.select(union_of({spec.keep, spec.useful}));
  SmallValues small;
  std::uint64_t rows = 0;
  for (const auto& value : values) {
    if (is_small(value)) {
      ++small.values;
      rows += *value.second.count();
    }
  }
  if (small.values == 0) {
    return small;
  }
  const double total = values.total().to_double();
  small.share_of_rows = static_cast<double>(rows) / total;
  // Rounded up, so that a share past the limit never looks as if it met it.
  const double percent = std::ceil(1000 * static_cast<double>(rows) / total) / 10;
  small.description = fmt::format(
      "{} of the {} {} of {} {} held by fewer than {} rows, and cover{} {}% of the table. A "
      "release "
      "spells values out, and so rare a one can point to a person and their secret. {}",
      small.values, values.size(), values.columns().size() > 1 ? "combinations" : "values",
      describe_cells(values.columns()), small.values == 1 ? "is" : "are", kFewestSafeRows,
      small.values == 1 ? "s" : "", percent, way_out(values, spec.coding));
  return small;
}

}  // namespace leakbound
