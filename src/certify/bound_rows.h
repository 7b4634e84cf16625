// The rows that each of a mechanism's bounds is about. The searches take them from here too.
#pragma once

#include <cstddef>
#include <vector>

#include "base/uint128.h"
#include "leakbound/mechanism_spec.h"
#include "model/several_bounds.h"

namespace leakbound {

struct BoundRows {
  /// Its place among secret_bounds().
  std::size_t secret_number = 0;
  SecretBound bound;
  /// The cells of the known columns that these rows share.
  Cells known;
  Counts counts;
};

/// For each of `bounds` in turn, the rows of each value of `known`.
std::vector<BoundRows> split_by_bound(const Counts& counts, const std::vector<SecretBound>& bounds,
                                      const Columns& known);

/// `weight` times `share` / 2^52, exactly.
Weight share_of_weight(const Weight& weight, Uint128 share);

/// `counts`, which are coded, with one more column for all that the earlier releases show of a row.
/// Each row's weight is shared out exactly, by the chances of their independent draws. Throws
/// InputError for a row that one of them has never seen, and for a result that is too large.
Counts with_earlier_outputs(const Counts& counts, const std::vector<MechanismSpec>& earlier);

}  // namespace leakbound
