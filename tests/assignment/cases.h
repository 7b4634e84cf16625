#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "design/accuracy/accuracy.h"

namespace leakbound {

/// Counts by secret value and then by useful value.
using Grid = std::vector<std::vector<std::uint64_t>>;

/// The text of useful value `y`: a number, and in byte order.
std::string value_name(std::size_t y);
/// Counts with the columns "s" and "y".
Counts counts_from(const Grid& grid);
/// An accuracy problem on those columns.
Problem accuracy_problem(const std::string& criterion, double epsilon);

/// Every row and column has a positive count. A quarter of the cells are zero, and some columns
/// repeat. Counts have up to `digits` digits.
Grid random_grid(std::mt19937_64& random, std::size_t secrets, std::size_t values, int digits);
/// A cost table that lists each move with a chance of `percent`.
Loss random_costs(std::mt19937_64& random, std::size_t values, unsigned percent);

struct AccurateMechanism {
  Mechanism mechanism;
  double loss = 0;
  double loss_lower_bound = 0;
  bool optimal = false;
};

/// Designs for counts that need no coding.
AccurateMechanism solve_accuracy(const Counts& counts, const Problem& problem,
                                 const DesignOptions& options = {});

/// The cost of a move, read straight from the problem. Infinite when it is forbidden.
double move_cost(const Problem& problem, const Cells& from, const Cells& to);
/// The expected loss of a mechanism, read straight from its weights.
double loss_of(const Mechanism& mechanism, const Problem& problem);
/// The most that a released value's probability differs from the value's own.
double distribution_error(const Mechanism& mechanism);

}  // namespace leakbound
