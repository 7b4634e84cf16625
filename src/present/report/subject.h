#pragma once

#include "leakbound/mechanism.h"
#include "leakbound/table.h"

namespace leakbound {

/// Counts what an audit needs, but for a target or a survey weight that the table lacks.
Counts count_for_report(const Table& table, const MechanismFile& mechanism);

}  // namespace leakbound
