// How a table's rows pass through a kernel, in doubles. No verdict rests on these.
#pragma once

#include <cstdint>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound::reporting {

struct Flow {
  std::uint32_t value = 0;
  std::uint32_t output = 0;
  /// Of all the rows.
  double share = 0;
};

/// A released row: outputs with the same text are one, and those beside other kept cells are not.
struct SeenOutput {
  Cells kept;
  Cells cells;
};

/// How often the likeliest secret value is the right one, for a reader who sees:
struct Guesses {
  double nothing = 0;
  double kept = 0;
  /// The kept cells and the true value.
  double before = 0;
  /// The kept cells and the output.
  double after = 0;
  /// All three. It is `before` unless the mechanism reads the secret.
  double both = 0;
};

struct Flows {
  std::vector<Cells> values;
  std::vector<SeenOutput> outputs;
  /// Each pair that can occur, once.
  std::vector<Flow> flows;
  Guesses guesses;
};

/// `counts` must be coded, and covered by the kernel.
Flows flows_of(const Counts& counts, const MechanismSpec& spec);

/// The expected share of useful cells that change, when the outputs are real values.
double changed_share(const Flows& flows);

}  // namespace leakbound::reporting
