#pragma once

#include "leakbound/mechanism_spec.h"
#include "release/random.h"
#include "table/csv_writer.h"

namespace leakbound {

/// Writes each output that was drawn, in the mechanism's order, and how often it was. `counts` must
/// be whole numbers, of columns that begin with spec.reads. Committing is left to the caller.
void release_counts(const Counts& counts, const MechanismSpec& spec, const RandomKey& key,
                    CsvWriter& writer);

}  // namespace leakbound
