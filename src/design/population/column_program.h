#pragma once

#include <optional>
#include <vector>

#include "design/population/layers.h"
#include "solver/core/linear_program.h"

namespace leakbound::population {

/// One output: for each class of a block, the chance of becoming it, at any scale.
using Column = std::vector<double>;

/// The linear program for the allowed output of least cost per unit of mass.
/// Its variables are layers, and its rows are cuts. Both are found as they are needed.
class ColumnProgram {
 public:
  /// The arguments must outlive it.
  ColumnProgram(const Block& block, const std::vector<View>& views);

  /// `costs` are per unit of each class's mass. The column has a mass of 1. Returns nothing when
  /// the program is in numerical trouble.
  std::optional<Column> cheapest(const std::vector<double>& costs, Budget& budget);

  /// The parts are each class, and then each group if there are several.
  [[nodiscard]] std::size_t parts() const { return lasting_ - 1; }
  [[nodiscard]] const std::vector<std::uint32_t>& classes_of(std::size_t part) const {
    return layers_[part].classes;
  }
  /// A part with as little of all the classes as makes it allowed, if any amount does.
  [[nodiscard]] std::optional<Column> diluted(std::size_t part) const;

 private:
  [[nodiscard]] double cost_of(const Layer& layer, const std::vector<double>& costs) const;
  void add_layer(Layer layer, double cost);
  bool add_cuts(const Profile& profile);
  bool add_large_sets(const std::vector<double>& costs);
  void drop_idle();

  const Block& block_;
  const std::vector<View>& views_;
  Layers sets_;
  std::size_t width_;          // Of a profile.
  std::vector<Layer> layers_;  // The parts, then all the classes, then other sets.
  std::size_t lasting_ = 0;    // How many come before those other sets.
  std::vector<Cut> cuts_;      // The rows after the first, which fixes the mass.
  LinearProgram program_;
};

}  // namespace leakbound::population
