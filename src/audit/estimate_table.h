#pragma once

#include "leakbound/estimate.h"
#include "table/csv/csv_writer.h"

namespace leakbound {

/// What save_estimate() writes, for callers that keep it elsewhere than in a CSV file.
TextTable estimate_table(const Estimate& estimate);

}  // namespace leakbound
