// What a table must be told before it is read for a mechanism.
#pragma once

#include <vector>

#include "leakbound/mechanism_spec.h"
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

}  // namespace leakbound
