#include "solver/observed/maps.h"

#include <algorithm>
#include <map>
#include <utility>

namespace leakbound {

bool has_map_structure(const Source& source) {
  const auto is_certain = [](const Sparse& chances) { return chances.size() == 1; };
  return source.has_target() && std::all_of(source.lifts.begin(), source.lifts.end(), is_certain) &&
         std::all_of(source.targets.begin(), source.targets.end(), is_certain);
}

std::vector<std::vector<std::uint32_t>> inputs_by_target(const Source& source) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_target;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    by_target[source.targets[x][0].index].push_back(x);
  }
  std::vector<std::vector<std::uint32_t>> groups;
  groups.reserve(by_target.size());
  for (auto& [target, inputs] : by_target) {
    groups.push_back(std::move(inputs));
  }
  return groups;
}

}  // namespace leakbound
