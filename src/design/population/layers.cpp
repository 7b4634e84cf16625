#include "design/population/layers.h"

#include <algorithm>

namespace leakbound::population {
namespace {

/// The limits of one of two parts, given that together they lie within `whole`.
Profile tightened(Profile part, const Profile& other, const Profile& whole) {
  for (std::size_t low = 0; low < part.size(); low += 2) {
    part[low] = std::max(part[low], whole[low] - other[low + 1]);
    part[low + 1] = std::min(part[low + 1], whole[low + 1] - other[low]);
  }
  return part;
}

double total_of(const std::vector<std::uint32_t>& classes, const std::vector<double>& values) {
  double total = 0;
  for (const std::uint32_t c : classes) {
    total += values[c];
  }
  return total;
}

}  // namespace

Layers::Layers(const Block& block) : block_(block), group_of_(block.profiles.size()) {
  for (std::uint32_t g = 0; g < block.groups.size(); ++g) {
    Profile& sum = sums_.emplace_back(block.profiles[0].size());
    for (const std::uint32_t c : block.groups[g]) {
      group_of_[c] = g;
      add_scaled(sum, block.profiles[c], 1);
    }
  }
}

Layers::Part Layers::part_of(std::size_t group, std::vector<std::uint32_t> classes) const {
  Profile inside(sums_[group].size());
  for (const std::uint32_t c : classes) {
    add_scaled(inside, block_.profiles[c], 1);
  }
  Profile outside = sums_[group];
  add_scaled(outside, inside, -1);
  const Profile& whole = block_.group_profiles[group];
  return {std::move(classes), tightened(inside, outside, whole), tightened(outside, inside, whole)};
}

Layer Layers::layer_of(std::vector<std::uint32_t> classes) const {
  Profile inside(block_.profiles[0].size());
  std::vector<std::vector<std::uint32_t>> by_group(block_.groups.size());
  for (const std::uint32_t c : classes) {
    by_group[group_of_[c]].push_back(c);
  }
  Profile outside(inside.size());
  for (std::size_t g = 0; g < by_group.size(); ++g) {
    const Part part = part_of(g, std::move(by_group[g]));
    add_scaled(inside, part.inside, 1);
    add_scaled(outside, part.outside, 1);
  }
  inside = tightened(inside, outside, Profile(inside.size(), 1));
  const double mass = total_of(classes, block_.source.mass);
  Layer layer{std::move(classes), mass, Profile(inside.size())};
  add_scaled(layer.profile, inside, 1 / mass);
  return layer;
}

std::vector<std::vector<std::uint32_t>> Layers::large_sets(const std::vector<double>& costs,
                                                           const Profile& worth) const {
  // A class that joins a large set raises its lower limit by its own upper one, and the reverse.
  Profile crossed = worth;
  for (std::size_t low = 0; low < crossed.size(); low += 2) {
    std::swap(crossed[low], crossed[low + 1]);
  }
  std::vector<std::vector<std::uint32_t>> sets;
  const std::uint32_t last_secret = std::ranges::max(block_.secret_of);
  for (std::uint32_t s = 0; s <= last_secret; ++s) {
    std::vector<std::uint32_t> most_of_block;
    for (std::size_t g = 0; g < block_.groups.size(); ++g) {
      const auto gainful = [&](const Profile& earnings) {
        std::vector<std::uint32_t> classes = block_.groups[g];
        std::erase_if(classes, [&](std::uint32_t c) {
          return block_.secret_of[c] != s || costs[c] >= dot(earnings, block_.profiles[c]);
        });
        return part_of(g, std::move(classes));
      };
      const Part most = gainful(crossed);
      const Part few = gainful(worth);
      if (block_.groups.size() > 1 && most.classes.size() > 1 &&
          total_of(most.classes, costs) < dot(worth, most.inside)) {
        sets.push_back(most.classes);
      }
      const auto cost_in_block = [&](const Part& part) {
        return total_of(part.classes, costs) + dot(crossed, part.outside);
      };
      const Part& better = cost_in_block(most) <= cost_in_block(few) ? most : few;
      most_of_block.insert(most_of_block.end(), better.classes.begin(), better.classes.end());
    }
    if (!most_of_block.empty()) {
      std::ranges::sort(most_of_block);
      sets.push_back(std::move(most_of_block));
    }
  }
  return sets;
}

}  // namespace leakbound::population
