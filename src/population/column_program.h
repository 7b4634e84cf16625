#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "population/blocks.h"
#include "solver/control.h"

class ClpSimplex;

namespace leakbound::population {

/// One output: for each class of a block, the chance of becoming it, at any scale.
using Column = std::vector<double>;

/// The linear program for the allowed output of least cost per unit of mass.
///
/// A column is a sum of sets of classes, its layers, and its profile is at worst the sum of theirs.
/// A small set is as uncertain as its members together, and a large one only as those that it
/// leaves out. So the variables are single classes and large sets, and the rows are cuts. Both the
/// sets and the cuts are found as they are needed.
class ColumnProgram {
 public:
  /// `regions` must be per-output. The arguments must outlive it.
  ColumnProgram(const Block& block, const std::vector<View>& views, const Regions& regions);
  ~ColumnProgram();
  ColumnProgram(const ColumnProgram&) = delete;
  ColumnProgram& operator=(const ColumnProgram&) = delete;

  /// `costs` are per unit of each class's mass. The column has a mass of 1. Returns nothing when
  /// the program is in numerical trouble.
  std::optional<Column> cheapest(const std::vector<double>& costs, Budget& budget);

  /// Class `c` with as little of all the classes as makes it allowed, if any amount does.
  [[nodiscard]] std::optional<Column> diluted(std::uint32_t c) const;

 private:
  struct Layer {
    std::vector<std::uint32_t> classes;
    double mass = 0;
    Profile profile;  ///< Per unit of mass.
  };

  [[nodiscard]] Layer layer_of(std::vector<std::uint32_t> classes) const;
  [[nodiscard]] double cost_of(const Layer& layer, const std::vector<double>& costs) const;
  void add_layer(Layer layer, double cost);
  bool add_cuts(const Profile& profile);
  bool add_large_sets(const std::vector<double>& costs);
  void drop_idle();
  bool solve(Budget& budget);

  const Block& block_;
  const std::vector<View>& views_;
  const Regions& regions_;
  Profile total_;              // The sum of the classes' profiles.
  std::vector<Layer> layers_;  // Each class, then all of them, then other sets.
  std::vector<Cut> cuts_;      // The rows after the first, which fixes the mass.
  std::unique_ptr<ClpSimplex> lp_;
};

}  // namespace leakbound::population
