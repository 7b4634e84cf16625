#include "design/kept/kept_exposure.h"

#include "base/text.h"
#include "certify/strata.h"
#include "model/columns.h"

namespace leakbound {

std::optional<Message> describe_kept_exposure(const Counts& counts, const Columns& secret,
                                              const Columns& keep) {
  if (keep.empty() || counts.select(secret).size() < 2) {
    return std::nullopt;
  }
  double exposed = 0;
  for (const auto& [kept, part] : split_counts(counts.select(union_of({keep, secret})), keep)) {
    exposed += part.size() == 1 ? part.total().to_double() : 0;
  }
  if (exposed == 0) {
    return std::nullopt;
  }
  return message(
      "kept-columns-expose",
      "THE KEPT COLUMNS GIVE THE SECRET AWAY for {}% of the rows: their value of {} occurs "
      "with only one value of {}, and no mechanism can undo that. Bin what is kept, or name it as "
      "useful",
      fmt::format("{:.3g}", 100 * exposed / counts.total().to_double()), describe_cells(keep),
      describe_cells(secret));
}

}  // namespace leakbound
