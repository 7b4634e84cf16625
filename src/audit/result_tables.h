#pragma once

#include "leakbound/estimate.h"
#include "leakbound/table.h"
#include "table/text_table.h"

// Results as tables, for callers that keep them elsewhere than in a CSV file.

namespace leakbound {

/// What Mechanism::save_codebook() writes.
TextTable codebook_table(const Mechanism& mechanism);

/// What save_estimate() writes.
TextTable estimate_table(const Estimate& estimate);

/// Reads a codebook from any table. Throws InputError when it is not one.
Codebook read_codebook_table(Table table);

}  // namespace leakbound
