#pragma once

#include "leakbound/estimate.h"
#include "leakbound/table.h"
#include "table/csv/text_table.h"

// A codebook as a table, for callers that keep it elsewhere than in a CSV file.

namespace leakbound {

/// What Mechanism::save_codebook() writes.
TextTable codebook_table(const Mechanism& mechanism);

/// Reads a codebook from any table. Throws InputError when it is not one.
Codebook read_codebook_table(Table table);

}  // namespace leakbound
