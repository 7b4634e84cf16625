#pragma once

#include <string>
#include <vector>

#include "app/options/arguments.h"
#include "leakbound/commands.h"

namespace leakbound::app {

Option secret_option();

/// The options that say what to design, which several commands share.
std::vector<OptionGroup> problem_options();

/// The options that take the place of a bound, by asking for the least that reaches a goal.
std::vector<std::string> goal_options();

/// Whether the options bound the leakage, on both sides or on one.
bool names_a_bound(const Arguments& arguments);

/// Reads only the options of the problem itself and of the search. The useful columns may be
/// absent.
DesignTask read_roles_and_bound(const Arguments& arguments);

/// The problem is validated later, once any table of costs has been read.
DesignTask read_design_task(const Arguments& arguments);

}  // namespace leakbound::app
