#pragma once

#include <cstdint>
#include <vector>

#include "design/population/blocks.h"

namespace leakbound::population {

/// A set of a block's classes. A column is a weighted sum of such sets, and its profile is at worst
/// the sum of theirs.
struct Layer {
  std::vector<std::uint32_t> classes;
  double mass = 0;
  Profile profile;  ///< Per unit of mass.
};

/// A small set is as uncertain as its members together. One that is most of a group is only as
/// uncertain as that group and the members left out, and one that is most of the block only as what
/// it leaves out.
class Layers {
 public:
  /// `block` must outlive it.
  explicit Layers(const Block& block);

  [[nodiscard]] Layer layer_of(std::vector<std::uint32_t> classes) const;

  /// The large sets that promise the least cost, where each class costs as much as `costs` says and
  /// a profile earns its product with `worth`. Each is in rising order.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> large_sets(const std::vector<double>& costs,
                                                                   const Profile& worth) const;

 private:
  /// A set's part in one group: its profile and that of the rest of the group.
  struct Part {
    std::vector<std::uint32_t> classes;
    Profile inside;
    Profile outside;
  };

  [[nodiscard]] Part part_of(std::size_t group, std::vector<std::uint32_t> classes) const;

  const Block& block_;
  std::vector<std::uint32_t> group_of_;
  std::vector<Profile> sums_;  // Of the profiles of each group's classes.
};

}  // namespace leakbound::population
