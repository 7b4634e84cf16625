#pragma once

#include "leakbound/mechanism_spec.h"
#include "release/random.h"
#include "table/csv_file.h"
#include "table/csv_writer.h"

namespace leakbound {

struct RowsRead {
  Counts counts;
  /// The secret columns, or else the useful ones, if the order of the rows follows them.
  Columns grouped_by;
};

/// Writes a drawn output for each row of `file`, in order, and counts `counted` in the same pass.
/// `counted` must begin with spec.reads. Committing is left to the caller.
RowsRead release_rows(const CsvFile& file, const Columns& counted, const MechanismSpec& spec,
                      const RandomKey& key, CsvWriter& writer);

}  // namespace leakbound
