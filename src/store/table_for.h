// What a table must be told before it is read for a mechanism.
#pragma once

#include <vector>

#include "leakbound/mechanism_spec.h"
#include "leakbound/problem.h"
#include "leakbound/table.h"

namespace leakbound {

struct Codebook;

/// `table`, told that the mechanisms' binned columns and survey weights are not categories, and how
/// they spell the values of the columns that they read.
Table table_for(Table table, const std::vector<MechanismSpec>& specs);
/// `table`, told how the counts of a design spell the secret, which the spec may not show.
Table table_for(Table table, const MechanismSpec& spec, const Counts& design_counts);
/// `released`, told how the codebook spells what was released.
Table table_for(Table released, const Codebook& book);
/// `released`, told how the mechanism spells what it releases. A file is left as it is, since its
/// readers see the text.
Table released_table_for(Table released, const MechanismSpec& spec);

/// Counts the columns of `problem` for its design, and for nothing else: see count_for_bins().
/// `whole_weights_only` is for a release.
Counts count_for_problem(const Table& table, const Problem& problem,
                         bool whole_weights_only = false);

}  // namespace leakbound
