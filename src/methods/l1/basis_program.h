#pragma once

#include <optional>
#include <vector>

#include "leakbound/l1_tradeoff.h"
#include "model/source.h"
#include "solver/core/control.h"

namespace leakbound::l1 {

/// One output that is confined to a basis.
struct Slot {
  const L1Basis* basis = nullptr;
  /// Which of the allowances its weighted distance comes out of.
  std::size_t allowance = 0;
};

/// A limit on the sum of some outputs' weighted distances: `fixed`, plus `per_mass` times their
/// probability.
struct Allowance {
  double fixed = 0;
  double per_mass = 0;
};

struct Filling {
  /// One output for each slot, which may be empty.
  Mixture outputs;
  /// The minimum, in nats. It is a cross-entropy, so never below H(Y|U).
  double cost = 0;
  /// The duals, per unit of each useful value's probability.
  std::vector<double> prices{};
};

enum class Precision { kCostOnly, kFull };

/// With η = P(Y, U = u) on the basis of slot u, and t that basis's own posterior:
///
///     minimise    -Σ η·ln t
///     subject to  Σ η = P(Y),  η >= 0,  and the allowances on ‖P(S|Y) η - (1·η) P(S)‖₁
///
/// Returns nothing when there is no solution, or the budget ends.
std::optional<Filling> fill(const Source& source, const std::vector<Slot>& slots,
                            const std::vector<Allowance>& allowances, Precision precision,
                            Budget& budget);

/// fill() with one slot for each basis, each within an l1 distance of `level`. Few bases are ever
/// used, so it solves for some of them, and adds the others that the prices cannot rule out.
std::optional<Filling> fill_every_basis(const Source& source, const std::vector<L1Basis>& bases,
                                        double level, Budget& budget);

}  // namespace leakbound::l1
