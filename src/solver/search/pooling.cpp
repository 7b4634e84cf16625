#include "solver/search/pooling.h"

#include <map>
#include <optional>
#include <utility>

#include "solver/core/dealing.h"

namespace leakbound {

Pooling::Pooling(const Source& source) {
  std::vector<std::size_t> holders(source.target_values);
  for (const Sparse& targets : source.targets) {
    for (const Entry& target : targets) {
      ++holders[target.index];
    }
  }
  pooled_.secret_prior = source.secret_prior;
  pooled_.target_values = source.target_values;
  std::map<std::pair<Sparse, Sparse>, std::size_t> classes;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    const bool has_own_target = !source.has_target() || (source.targets[x].size() == 1 &&
                                                         holders[source.targets[x][0].index] == 1);
    const auto [found, is_new] = classes.try_emplace(
        {source.lifts[x], has_own_target ? Sparse{} : source.targets[x]}, members_.size());
    if (is_new) {
      members_.emplace_back();
      pooled_.lifts.push_back(source.lifts[x]);
      if (source.has_target()) {
        pooled_.targets.push_back(source.targets[x]);
      }
    }
    members_[found->second].push_back({x, source.mass[x]});
    class_of_.push_back(found->second);
  }
  for (const auto& members : members_) {
    long double mass = 0;
    for (const Entry& member : members) {
      mass += member.value;
    }
    pooled_.mass.push_back(static_cast<double>(mass));
  }
}

Mixture Pooling::on_classes(Mixture mixture) const {
  for (Sparse& output : mixture) {
    for (Entry& entry : output) {
      entry.index = class_of_[entry.index];
    }
    output = compacted(std::move(output));
  }
  return mixture;
}

Mixture Pooling::split(const Mixture& mixture, const CellCodes& cells) const {
  // Only a search that was cut short leaves an output of this many classes. Splitting it would
  // repeat all of them for each member.
  const std::size_t most_classes = 4 * pooled_.secrets() + 32;
  Mixture narrow;
  Mixture wide;
  for (const Sparse& output : mixture) {
    (output.size() > most_classes ? wide : narrow).push_back(output);
  }
  Mixture pieces;
  if (cells.empty()) {
    pieces = deal(narrow, members_);
  } else {
    Partners partners(members_, cells);
    pieces = deal(narrow, members_, [&](std::uint32_t c, std::optional<std::uint32_t> like) {
      return partners.take(c, like);
    });
  }
  for (const Sparse& output : wide) {
    Sparse whole;
    for (const auto& [c, mass] : output) {
      const Sparse members = scaled(members_[c], mass / pooled_.mass[c]);
      whole.insert(whole.end(), members.begin(), members.end());
    }
    pieces.push_back(compacted(std::move(whole)));
  }
  return pieces;
}

}  // namespace leakbound
