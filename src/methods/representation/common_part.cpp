#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "methods/representation/formulas.h"

namespace leakbound::representation {
namespace {

// For each secret value, one that stands for all those linked to it by shared useful values.
Parts connected_parts(const Joint& joint) {
  Parts parent = whole_secret(joint);
  const auto root = [&](std::uint32_t s) {
    while (parent[s] != s) {
      s = parent[s] = parent[parent[s]];
    }
    return s;
  };
  for (const Sparse& column : joint.columns) {
    for (const Entry& entry : column) {
      const std::uint32_t first = root(column[0].index);
      parent[root(entry.index)] = first;
    }
  }
  for (std::uint32_t s = 0; s < parent.size(); ++s) {
    parent[s] = root(s);
  }
  return parent;
}

// Comparing entropies would not do: they differ by the square of a difference between rows.
bool same_distribution(const Sparse& a, const Sparse& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](Entry i, Entry j) {
    return i.index == j.index && std::abs(i.value - j.value) <= 1e-12 * i.value;
  });
}

}  // namespace

CommonInformation common_part(const Joint& joint) {
  const Parts components = connected_parts(joint);
  const auto is_like_its_component = [&](std::uint32_t s) {
    return same_distribution(joint.rows[s], joint.rows[components[s]]);
  };
  return {.bits = joint_of_part(joint, components).entropies.secret_bits,
          .equals_mutual = std::ranges::all_of(joint.secrets, is_like_its_component),
          .secret_is_function = std::ranges::all_of(
              joint.columns, [](const Sparse& column) { return column.size() <= 1; })};
}

bool is_independent(const Joint& joint) {
  return std::ranges::all_of(joint.secrets, [&](std::uint32_t s) {
    return same_distribution(joint.rows[s], joint.rows[joint.secrets[0]]);
  });
}

}  // namespace leakbound::representation
