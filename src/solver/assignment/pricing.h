#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/source.h"
#include "solver/assignment/move_costs.h"

namespace leakbound {

/// For each input, the outputs that a program can already release it as.
using KnownMoves = std::vector<std::vector<std::uint32_t>>;

/// Lagrange multipliers, in units of cost. They give each move a net cost of
/// cost(x,v) + offsets[v] - sum_s links[s][v] lift(s,x).
struct Multipliers {
  std::vector<std::vector<double>> links;
  std::vector<double> offsets;
  /// For each input, the net cost below which a move improves the program.
  std::vector<double> thresholds;
};

struct PricedMoves {
  /// For each input, the least net cost of any move.
  std::vector<double> least;
  /// Some of the unknown moves that improve the program. Empty only when there is none.
  std::vector<Move> improving;
};

/// Looks at every move. Ties are broken differently in each `round`.
PricedMoves price_moves(const Source& source, const MoveCosts& costs,
                        const Multipliers& multipliers, const KnownMoves& known, std::size_t round);
/// The work of one call of price_moves.
double pricing_work(const Source& source, std::size_t outputs);

/// For each input its `count` cheapest moves, as far as they are allowed.
std::vector<Move> cheapest_moves(const Source& source, const MoveCosts& costs, std::size_t count);

/// The expected cost of a mixture whose output v is the output v of `costs`.
double expected_cost(const MoveCosts& costs, const Mixture& mixture);

}  // namespace leakbound
