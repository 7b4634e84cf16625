#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "design/encoding.h"
#include "population/cuts.h"
#include "solver/assignment/move_costs.h"

namespace leakbound::population {

/// A part of the table that can be solved alone, since as one output it reveals nothing in any
/// view. It is made of classes, whose inputs all get the same outputs with the same chances.
struct Block {
  /// For each class, the share of each input that it holds.
  std::vector<Sparse> members;
  /// The classes' masses, which sum to 1, and their targets.
  Source source;
  /// For each class, limits on its chance given each secret value, within the block.
  std::vector<Profile> profiles;
  /// Sets of classes whose chances given some secret value sum to 1, though each is uncertain.
  std::vector<std::vector<std::uint32_t>> wholes;
  /// When the views are exact: the classes as a source whose secret is a view and a secret value
  /// together. Its masses are the mean of the views'.
  std::optional<Source> all_views;

  /// For accuracy utility: the useful values that can be released, and for each of them the cost
  /// of each class per unit of mass, in typical costs.
  std::vector<std::uint32_t> values;
  std::vector<std::vector<double>> costs;
  /// With keep_distribution, the mass that each of those values must get.
  std::vector<double> value_masses;
};

/// Between them they hold all of every input. `costs` is null for information utility.
std::vector<Block> blocks_of(const Problem& problem, const Encoding& encoding,
                             const std::vector<View>& views, const MoveCosts* costs);

}  // namespace leakbound::population
