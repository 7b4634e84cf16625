#pragma once

#include "leakbound/mechanism_spec.h"
#include "release/random.h"
#include "table/csv_file.h"
#include "table/csv_writer.h"

namespace leakbound {

/// Writes a drawn output for each row of `file`, in order, and returns the counts of `counted` from
/// the same pass. `counted` must begin with spec.reads. Committing is left to the caller.
Counts release_rows(const CsvFile& file, const Columns& counted, const MechanismSpec& spec,
                    const RandomKey& key, CsvWriter& writer);

}  // namespace leakbound
