#include "solver/search/pooling.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "solver/core/maps.h"

namespace leakbound {

Partners::Partners(const std::vector<Sparse>& members, const CellCodes& cells) : cells_(cells) {
  constexpr std::size_t kMostOrders = 8;
  const std::size_t columns = cells.size();
  orders_.resize(std::min(columns, kMostOrders));
  for (std::size_t k = 0; k < orders_.size(); ++k) {
    Order& order = orders_[k];
    const std::size_t first = k * columns / orders_.size();
    order.input_at.resize(cells[0].size());
    std::iota(order.input_at.begin(), order.input_at.end(), 0);
    std::stable_sort(order.input_at.begin(), order.input_at.end(), [&](auto a, auto b) {
      for (std::size_t i = 0; i < columns; ++i) {
        const auto& column = cells[(first + i) % columns];
        if (column[a] != column[b]) {
          return column[a] < column[b];
        }
      }
      return false;
    });
    order.rank_of.resize(order.input_at.size());
    for (std::uint32_t rank = 0; rank < order.input_at.size(); ++rank) {
      order.rank_of[order.input_at[rank]] = rank;
    }
    order.waiting.resize(members.size());
    for (std::size_t c = 0; c < members.size(); ++c) {
      for (const Entry& member : members[c]) {
        order.waiting[c].insert(order.rank_of[member.index]);
      }
    }
  }
}

std::size_t Partners::shared_cells(std::uint32_t a, std::uint32_t b) const {
  return std::count_if(cells_.begin(), cells_.end(),
                       [&](const auto& column) { return column[a] == column[b]; });
}

std::uint32_t Partners::take(std::size_t c, std::optional<std::uint32_t> like) {
  constexpr int kNeighboursEachSide = 6;
  std::uint32_t best = orders_[0].input_at[*orders_[0].waiting[c].begin()];
  std::optional<std::size_t> most_shared;
  for (std::size_t k = 0; like && k < orders_.size(); ++k) {
    const Order& order = orders_[k];
    const auto& waiting = order.waiting[c];
    const auto consider = [&](std::uint32_t rank) {
      const std::size_t shared = shared_cells(order.input_at[rank], *like);
      if (shared > most_shared) {
        most_shared = shared;
        best = order.input_at[rank];
      }
    };
    auto after = waiting.lower_bound(order.rank_of[*like]);
    auto before = after;
    for (int step = 0; step < kNeighboursEachSide; ++step) {
      if (after != waiting.end()) {
        consider(*after++);
      }
      if (before != waiting.begin()) {
        consider(*--before);
      }
    }
  }
  for (Order& order : orders_) {
    order.waiting[c].erase(order.rank_of[best]);
  }
  return best;
}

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
