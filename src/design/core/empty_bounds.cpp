#include "design/core/empty_bounds.h"

#include "base/text.h"
#include "certify/strata.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

/// The share of the rows whose cells in `known` occur with only one value of a varied secret.
double share_given_away(const Counts& counts, const Columns& secret, const Columns& known) {
  if (known.empty() || counts.select(secret).size() < 2) {
    return 0;
  }
  double exposed = 0;
  for (const auto& [cells, part] : split_counts(counts.select(union_of({known, secret})), known)) {
    exposed += part.size() == 1 ? part.total().to_double() : 0;
  }
  return exposed / counts.total().to_double();
}

Message given_columns_expose(double share, const Columns& known, const Columns& secret) {
  return message(
      "given-columns-expose",
      "THE BOUND IS EMPTY for {}% of the rows: their value of {} occurs with only one value of "
      "{}, so nothing limits what their output shows, even to a reader who does not know those "
      "columns. Bin what is given, or give fewer columns",
      fmt::format("{:.3g}", 100 * share), describe_cells(known), describe_cells(secret));
}

}  // namespace

std::vector<Message> warn_of_empty_bounds(const Counts& counts, const MechanismSpec& roles) {
  std::vector<Message> warnings;
  const Columns known = union_of({roles.keep, known_columns(roles)});
  for (const auto& [secret, criterion] : secret_bounds(roles.secret, {}, roles.separately)) {
    const double by_kept = share_given_away(counts, secret, roles.keep);
    if (by_kept > 0) {
      warnings.push_back(message(
          "kept-columns-expose",
          "THE KEPT COLUMNS GIVE THE SECRET AWAY for {}% of the rows: their value of {} occurs "
          "with only one value of {}, and no mechanism can undo that. Bin what is kept, or name it "
          "as useful",
          fmt::format("{:.3g}", 100 * by_kept), describe_cells(roles.keep),
          describe_cells(secret)));
    }
    if (const double by_known = share_given_away(counts, secret, known); by_known > by_kept) {
      warnings.push_back(given_columns_expose(by_known, known, secret));
    }
  }
  return warnings;
}

std::optional<Message> warn_of_mostly_empty_bound(const Counts& counts,
                                                  const MechanismSpec& roles) {
  constexpr double kMostEmptyShare = 0.1;
  if (known_columns(roles).empty()) {
    return std::nullopt;
  }
  const Columns known = union_of({roles.keep, known_columns(roles)});
  for (const auto& [secret, criterion] : secret_bounds(roles.secret, {}, roles.separately)) {
    const double share = share_given_away(counts, secret, known);
    if (share - share_given_away(counts, secret, roles.keep) > kMostEmptyShare) {
      return given_columns_expose(share, known, secret);
    }
  }
  return std::nullopt;
}

}  // namespace leakbound
