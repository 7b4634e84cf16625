#include "coding/small_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/message.h"
#include "base/text.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "model/columns.h"

namespace leakbound {
namespace {

bool is_small(const std::pair<const Cells, Weight>& value) {
  return *value.second.count() < kFewestSafeRows;
}

/// Starts with the column that has most rare values of its own. Pooling goes column by column, so
/// pooling at the limit cannot help when only the combinations are rare.
Message way_out(const Counts& values, const MechanismSpec& spec) {
  const std::string* worst = nullptr;
  std::ptrdiff_t most = 0;
  for (const std::string& column : values.columns()) {
    const Counts alone = values.select({column});
    const bool has_pool = spec.coding.contains(column) && !spec.coding.at(column).pooled.empty();
    const auto small = has_pool ? 0 : std::count_if(alone.begin(), alone.end(), is_small);
    if (small > most) {
      worst = &column;
      most = small;
    }
  }
  if (worst == nullptr) {
    return values.columns().size() > 1
               ? compose("Name fewer columns, or coarsen them with wider bins or a higher {}",
                         option("pool-below"))
               : compose("Raise {}, so that the pool takes in more values", option("pool-below"));
  }
  if (*worst == spec.survey_weight) {
    return fmt::format("Round the weights in {}, or do not keep them", in_quotes(*worst));
  }
  if (suggest_bins(values, *worst)) {
    return compose("Bin {} with {}, {} or {}, or pool with {}", in_quotes(*worst),
                   option("quantiles"), option("bin-width"), option("bins"),
                   option("pool-below", std::to_string(kFewestSafeRows)));
  }
  // A confidence refuses categories that the rows chose.
  return spec.confidence
             ? fmt::format("Merge the rare values of {} in the table, or widen its bins",
                           in_quotes(*worst))
             : compose("Pool them with {}", option("pool-below", std::to_string(kFewestSafeRows)));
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
  small.description = message(
      "small-values",
      "{} of the {} {} of {} {} held by fewer than {} rows, and cover{} {}% of the table. A "
      "release spells values out, and one so rare can point to a person and their secret. {}",
      small.values, values.size(), values.columns().size() > 1 ? "combinations" : "values",
      describe_cells(values.columns()), small.values == 1 ? "is" : "are", kFewestSafeRows,
      small.values == 1 ? "s" : "", percent, way_out(values, spec));
  return small;
}

}  // namespace leakbound
