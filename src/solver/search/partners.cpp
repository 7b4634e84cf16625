#include "solver/search/partners.h"

#include <algorithm>
#include <numeric>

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

}  // namespace leakbound
