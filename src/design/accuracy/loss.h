#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "leakbound/problem.h"
#include "model/numbered_counts.h"
#include "solver/assignment/move_costs.h"

namespace leakbound {

/// The cost of releasing each input as each useful value. Every input has a move that is allowed.
/// Throws InputError when the problem's loss does not fit the table.
std::unique_ptr<MoveCosts> loss_costs(const Problem& problem, const NumberedCounts& numbered);

/// Costs of 0 for releasing input x as value_of[x], and of 1 for any other of `values` outputs.
std::unique_ptr<MoveCosts> zero_one_costs(std::vector<std::uint32_t> value_of, std::size_t values);

/// What a small change costs: over a sample of the inputs, the median of the least positive cost.
/// It is 1 when nothing costs anything.
double typical_cost(const MoveCosts& costs, std::size_t inputs);

}  // namespace leakbound
