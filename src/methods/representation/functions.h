#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "leakbound/error.h"
#include "leakbound/representation.h"
#include "methods/core/construction.h"
#include "methods/representation/joint.h"
#include "methods/representation/race.h"
#include "solver/core/control.h"

// A U that is independent of S and, with S, determines Y is a list of functions f from S to Y, with
// weights such that those with f(s) = y sum to P(y|s). These are the ways to find such a list.

namespace leakbound::representation {

using Function = std::vector<std::uint32_t>;

/// The most functions times secret values, which is the size of the kernel.
inline constexpr std::size_t kMostFunctionEntries = 20'000'000;

/// Throws Unmet past that limit.
void require_room(std::size_t functions, std::size_t secrets);

/// The interval construction for these distributions of Y, one for each secret value.
Representation by_intervals(const std::vector<Sparse>& rows);

/// Takes as much of each function of `start` as fits, and peels what they leave.
Representation by_peeling(const Joint& joint, const Representation& start = {});

struct RacedRemainder {
  Representation representation;
  /// The weight that was left when the budget ran out, and was peeled without races.
  double unraced_share = 0;
};

/// Peels off the winners of one race after another, each run on what remains of P(Y|s).
RacedRemainder by_racing_the_remainder(const Joint& joint, Race& race, Budget& budget);

/// The functions in a mixture over cells_of(joint) that is independent of S. They keep no less, and
/// as far as the work allows are cut down to the number in Lemma 2.
Representation from_solver(const Joint& joint, const Mixture& mixture, Control& control);

/// Throws Unmet unless a list that keeps `information_bits` meets Lemma 2's bound on I(S;U|Y).
void require_strong(const Joint& joint, double information_bits);

struct StrongRepresentation {
  Representation representation;
  /// What it keeps, and the most that any U could keep without leaking.
  InformationRange h0;
};

/// The best list found. Throws Unmet unless it meets both bounds of Lemma 2.
StrongRepresentation strongest(const Joint& joint, Control& control);

struct PoissonRepresentation {
  Representation representation;
  /// How many races were run to find it.
  std::size_t races = 0;
  /// What the function of a race would keep under its own law, as estimated from a sample.
  double race_estimate_bits = 0;
  /// As in RacedRemainder.
  double unraced_share = 0;
};

/// The Poisson construction, with exact weights. It never keeps less than the intervals, where
/// those fit. Throws Unmet unless it meets both bounds of Lemma 2.
PoissonRepresentation by_poisson_races(const Joint& joint, Control& control);

}  // namespace leakbound::representation
