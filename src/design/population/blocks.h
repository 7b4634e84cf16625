#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "design/population/views.h"
#include "model/numbered_counts.h"
#include "solver/assignment/move_costs.h"

namespace leakbound::population {

/// With a confidence most outputs take a little of every input.
inline constexpr std::size_t kMostKernelEntries = 2'000'000;

/// The table under one grouping of its inputs. It is made of classes, whose inputs all get the same
/// outputs with the same chances.
struct Block {
  /// For each class, the share of each input that it holds.
  std::vector<Sparse> members;
  /// The classes' masses, which sum to 1, and their targets.
  Source source;
  /// For each class, limits on its chance given each secret value, within the block.
  std::vector<Profile> profiles;
  /// The classes by group, and limits on each group's chances.
  std::vector<std::vector<std::uint32_t>> groups;
  std::vector<Profile> group_profiles;
  /// With observed access, each class's secret value. Otherwise all are 0.
  std::vector<std::uint32_t> secret_of;
  /// With several groups: the same block with no input told from the others of its group. It is
  /// quick to solve, and makes a good start.
  std::unique_ptr<Block> coarse;

  /// For accuracy utility: the useful values that can be released, and for each of them the cost
  /// of each class per unit of mass, in typical costs.
  std::vector<std::uint32_t> values;
  std::vector<std::vector<double>> costs;
  /// With keep_distribution, the mass that each of those values must get.
  std::vector<double> value_masses;
};

/// One for each of the views' groupings.
std::vector<Block> blocks_of(const NumberedCounts& numbered, const std::vector<View>& views);

/// Readies the blocks for accuracy utility.
void add_costs(const Problem& problem, const NumberedCounts& numbered, const MoveCosts& costs,
               std::vector<Block>& blocks);

/// The masses in these shares of inputs.
Sparse masses_of(Sparse shares, const Source& source);

}  // namespace leakbound::population
