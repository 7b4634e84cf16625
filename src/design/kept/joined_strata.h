#pragma once

#include <vector>

#include "base/message.h"
#include "leakbound/design.h"

namespace leakbound {

/// The design for the rows that share their kept cells.
struct KeptPart {
  Cells kept;
  double share = 0;
  Design design;
};

/// The one kernel that reads the kept cells and then acts as their part does.
MechanismSpec joined_spec(const Problem& problem, const std::vector<KeptPart>& parts);

/// The parts' notes or warnings. One that not all of them have says where it applies.
std::vector<Message> joined_remarks(const Problem& problem, const std::vector<KeptPart>& parts,
                                    std::vector<Message> Remarks::*remarks);

}  // namespace leakbound
