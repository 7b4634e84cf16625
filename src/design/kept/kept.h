#pragma once

#include "design/core/finish.h"

namespace leakbound {

/// Solves a problem that has no kept columns, by whichever route it calls for.
using DesignPart = Design (*)(const PreparedCounts&, const Problem&, Control&, Trail*);

/// Designs within each combination of the kept cells, and joins the parts into one mechanism.
Finding find_within_kept(const Plan& plan, DesignPart design_part);

}  // namespace leakbound
