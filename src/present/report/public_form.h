#pragma once

#include <string>
#include <vector>

#include "present/report/claim.h"

namespace leakbound::reporting {

/// The page that can be published. It is given no counts, so it cannot show any. `share_kept` is of
/// the information, or of the rows that stay unchanged, and is shown in steps of 5%.
std::string public_form(Claim claim, double share_kept, const std::vector<std::string>& cautions);

}  // namespace leakbound::reporting
