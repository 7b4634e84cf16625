#include "release/draw/joint_rounding.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "leakbound/mechanism_spec.h"

namespace leakbound {
namespace {

using SignedMass = __int128_t;

constexpr std::size_t kNoIndex = std::numeric_limits<std::size_t>::max();

/// One more than the greatest number that the table has in `member`.
std::size_t count_of(const std::vector<ExpectedCount>& table,
                     std::uint32_t ExpectedCount::*member) {
  std::size_t count = 0;
  for (const ExpectedCount& entry : table) {
    count = std::max<std::size_t>(count, entry.*member + 1);
  }
  return count;
}

/// The table as a graph: its nodes are the cohorts and then the lines, and each count is an edge.
class TotalsMender {
 public:
  explicit TotalsMender(std::vector<ExpectedCount>& table)
      : table_(table),
        first_line_(count_of(table, &ExpectedCount::cohort)),
        excess_(first_line_ + count_of(table, &ExpectedCount::line)) {
    constexpr SignedMass kRow = kKernelDenominator;
    for (const ExpectedCount& entry : table) {
      excess_[first_line_ + entry.line] += static_cast<SignedMass>(entry.mass);
    }
    for (SignedMass& excess : excess_) {
      excess = (excess + kRow / 2) % kRow - kRow / 2;
    }
  }

  // Moving mass never adds to the sum of the errors, so that sum stays under one row. Within a
  // connected part of the graph the signed errors add up to a whole number, which must then be
  // zero. So each round either mends every total, or empties a count and leaves one edge fewer.
  LineTotals mend(Uint128 tolerance) {
    Uint128 sum = 0;
    Uint128 most = 0;
    for (const SignedMass excess : excess_) {
      const auto error = static_cast<Uint128>(excess < 0 ? -excess : excess);
      sum += error;
      most = std::max(most, error);
    }
    if (sum == 0) {
      return LineTotals::kWhole;
    }
    if (most > tolerance || sum >= kKernelDenominator / 2) {
      return LineTotals::kFractional;
    }
    while (std::ranges::any_of(excess_, [](SignedMass excess) { return excess != 0; })) {
      pass_errors_to_roots(heaviest_forest());
    }
    return LineTotals::kMadeWhole;
  }

 private:
  /// For each node, its edges in a spanning forest of the largest counts, which change least in
  /// proportion when mass is moved through them.
  [[nodiscard]] std::vector<std::vector<std::size_t>> heaviest_forest() const {
    std::vector<std::size_t> edges(table_.size());
    std::iota(edges.begin(), edges.end(), 0);
    std::ranges::stable_sort(edges, std::greater(), [&](std::size_t e) { return table_[e].mass; });
    std::vector<std::size_t> leader(excess_.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto tree_of = [&](std::size_t node) {
      while (leader[node] != node) {
        node = leader[node] = leader[leader[node]];
      }
      return node;
    };
    std::vector<std::vector<std::size_t>> forest(excess_.size());
    for (const std::size_t edge : edges) {
      const std::size_t cohort = table_[edge].cohort;
      const std::size_t line = first_line_ + table_[edge].line;
      if (table_[edge].mass > 0 && tree_of(cohort) != tree_of(line)) {
        leader[tree_of(cohort)] = tree_of(line);
        forest[cohort].push_back(edge);
        forest[line].push_back(edge);
      }
    }
    return forest;
  }

  [[nodiscard]] std::size_t across(std::size_t edge, std::size_t node) const {
    return node < first_line_ ? first_line_ + table_[edge].line : table_[edge].cohort;
  }

  void pass_errors_to_roots(const std::vector<std::vector<std::size_t>>& forest) {
    // Each node with the edge to its parent, which comes before it.
    std::vector<std::pair<std::size_t, std::size_t>> order;
    std::vector<bool> is_reached(forest.size());
    for (std::size_t root = 0, next = 0; root < forest.size(); ++root) {
      if (!is_reached[root]) {
        order.emplace_back(root, kNoIndex);
      }
      for (; next < order.size(); ++next) {
        const auto [node, to_parent] = order[next];
        is_reached[node] = true;
        for (const std::size_t edge : forest[node]) {
          if (edge != to_parent) {
            order.emplace_back(across(edge, node), edge);
          }
        }
      }
    }
    for (; !order.empty(); order.pop_back()) {
      if (const auto [node, edge] = order.back(); edge != kNoIndex) {
        const auto mass = static_cast<SignedMass>(table_[edge].mass);
        const SignedMass taken = std::min(excess_[node], mass);
        table_[edge].mass = static_cast<Uint128>(mass - taken);
        excess_[node] -= taken;
        excess_[across(edge, node)] -= taken;
      }
    }
  }

  std::vector<ExpectedCount>& table_;
  std::size_t first_line_;
  /// By node: how far its total is above the whole number that it should be.
  std::vector<SignedMass> excess_;
};

/// The fractional parts of a flow in which a whole number enters or leaves at each node. No node
/// can then have exactly one fractional edge, so a walk along such edges always closes a cycle.
class FractionalFlow {
 public:
  explicit FractionalFlow(std::size_t nodes) : edges_at_(nodes), place_on_path_(nodes, kNoIndex) {}

  void add_edge(std::size_t from, std::size_t to, Uint128 mass) {
    edges_at_[from].push_back(edges_.size());
    edges_at_[to].push_back(edges_.size());
    edges_.push_back({from, to, static_cast<std::uint64_t>(mass % kKernelDenominator)});
  }

  void round(RandomStream& random) {
    for (std::size_t start = 0; start < edges_at_.size(); ++start) {
      place_on_path_[start] = 0;
      for (std::size_t node = start;;) {
        const std::size_t edge =
            fractional_edge(node, path_.empty() ? kNoIndex : path_.back().edge);
        if (edge == kNoIndex) {
          break;
        }
        path_.push_back({node, edge});
        node = edges_[edge].from == node ? edges_[edge].to : edges_[edge].from;
        if (place_on_path_[node] == kNoIndex) {
          place_on_path_[node] = path_.size();
        } else {
          push_round_cycle(place_on_path_[node], random);
          node = go_back_to_first_whole_edge(place_on_path_[node]);
        }
      }
    }
  }

  /// Edges are numbered as they were added.
  [[nodiscard]] bool went_up(std::size_t edge) const {
    return edges_[edge].fraction == kKernelDenominator;
  }

 private:
  struct Edge {
    std::size_t from;
    std::size_t to;
    std::uint64_t fraction;
  };
  /// A node of the walk, and the edge by which it was left.
  struct Step {
    std::size_t node;
    std::size_t edge;
  };

  [[nodiscard]] bool is_whole(std::size_t edge) const {
    return edges_[edge].fraction % kKernelDenominator == 0;
  }

  std::size_t fractional_edge(std::size_t node, std::size_t other_than) {
    std::vector<std::size_t>& edges = edges_at_[node];
    for (std::size_t i = edges.size(); i-- > 0;) {
      if (is_whole(edges[i])) {
        edges[i] = edges.back();
        edges.pop_back();
      } else if (edges[i] != other_than) {
        return edges[i];
      }
    }
    return kNoIndex;
  }

  /// Pushes flow one way or the other until an edge is whole, with the odds that keep every mean.
  void push_round_cycle(std::size_t first, RandomStream& random) {
    std::uint64_t room_forward = kKernelDenominator;
    std::uint64_t room_backward = kKernelDenominator;
    for (std::size_t i = first; i < path_.size(); ++i) {
      const Edge& edge = edges_[path_[i].edge];
      const std::uint64_t along =
          edge.from == path_[i].node ? edge.fraction : kKernelDenominator - edge.fraction;
      room_forward = std::min(room_forward, kKernelDenominator - along);
      room_backward = std::min(room_backward, along);
    }
    const bool goes_forward = random.below(room_forward + room_backward) < room_backward;
    const std::uint64_t amount = goes_forward ? room_forward : room_backward;
    for (std::size_t i = first; i < path_.size(); ++i) {
      Edge& edge = edges_[path_[i].edge];
      const bool rises = (edge.from == path_[i].node) == goes_forward;
      edge.fraction = rises ? edge.fraction + amount : edge.fraction - amount;
    }
  }

  /// Returns the node from which the walk goes on.
  std::size_t go_back_to_first_whole_edge(std::size_t first) {
    while (!is_whole(path_[first].edge)) {
      ++first;
    }
    for (std::size_t i = first + 1; i < path_.size(); ++i) {
      place_on_path_[path_[i].node] = kNoIndex;
    }
    const std::size_t node = path_[first].node;
    path_.resize(first);
    return node;
  }

  std::vector<Edge> edges_;
  /// Edges that have become whole are dropped when they are next met.
  std::vector<std::vector<std::size_t>> edges_at_;
  std::vector<Step> path_;
  std::vector<std::size_t> place_on_path_;
};

}  // namespace

LineTotals make_line_totals_whole(std::vector<ExpectedCount>& table, Uint128 tolerance) {
  return TotalsMender(table).mend(tolerance);
}

// Rows flow from each cohort to a node for their line and secret, from there to the line, and from
// all lines to one last node. Every sum that must be rounded is then an edge.
std::vector<std::uint64_t> round_jointly(const std::vector<ExpectedCount>& table,
                                         RandomStream& random) {
  const std::size_t first_line = count_of(table, &ExpectedCount::cohort);
  std::vector<Uint128> line_masses(count_of(table, &ExpectedCount::line));
  const std::size_t last_node = first_line + line_masses.size();
  struct Part {
    std::size_t node;
    Uint128 mass = 0;
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, Part> parts;
  for (const ExpectedCount& entry : table) {
    const Part fresh{.node = last_node + 1 + parts.size()};
    parts.try_emplace({entry.line, entry.secret}, fresh).first->second.mass += entry.mass;
    line_masses[entry.line] += entry.mass;
  }

  FractionalFlow flow(last_node + 1 + parts.size());
  for (const ExpectedCount& entry : table) {
    flow.add_edge(entry.cohort, parts.at({entry.line, entry.secret}).node, entry.mass);
  }
  for (const auto& [line_and_secret, part] : parts) {
    flow.add_edge(part.node, first_line + line_and_secret.first, part.mass);
  }
  for (std::size_t line = 0; line < line_masses.size(); ++line) {
    flow.add_edge(first_line + line, last_node, line_masses[line]);
  }
  flow.round(random);

  std::vector<std::uint64_t> counts;
  counts.reserve(table.size());
  for (const ExpectedCount& entry : table) {
    counts.push_back(static_cast<std::uint64_t>(entry.mass / kKernelDenominator) +
                     (flow.went_up(counts.size()) ? 1 : 0));
  }
  return counts;
}

}  // namespace leakbound
