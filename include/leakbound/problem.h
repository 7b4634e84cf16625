#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "leakbound/coding.h"
#include "leakbound/counts.h"
#include "leakbound/criterion.h"
#include "leakbound/matrix.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

enum class Access {
  kHidden,    ///< The mechanism reads the useful columns alone.
  kObserved,  ///< It reads the secret too.
};

enum class Utility {
  kInformation,  ///< Release groups, and keep the most of I(Y;U), or of I(T;U) with a target.
  kAccuracy,     ///< Release real values, and change as little as possible.
};

enum class LossKind {
  kChanged,   ///< The share of useful cells that change.
  kDistance,  ///< The sum, over the useful columns, of how far each cell moves.
  kCosts,     ///< The caller's cost table.
};

/// What a change costs, for accuracy utility.
struct Loss {
  LossKind kind = LossKind::kChanged;
  /// For kDistance: a column's values in order, one step apart. Other columns must be numeric.
  std::map<std::string, Cells> orders{};
  /// For kCosts: the cost of releasing the second tuple in place of the first. A move that is
  /// absent or infinite is forbidden, except that staying put costs 0 unless it is listed.
  std::map<std::pair<Cells, Cells>, double> costs{};
};

struct Problem {
  Columns secret;
  Columns useful;
  Criterion criterion;
  Access access = Access::kHidden;
  Utility utility = Utility::kInformation;
  /// For information utility: keep information about these columns, not about the useful ones.
  Columns target{};
  /// For information utility: release a real value drawn from P(Y|U) in place of the group.
  bool as_values = false;
  /// For accuracy utility.
  Loss loss{};
  /// For accuracy utility: each useful value keeps its expected frequency.
  bool keep_distribution = false;
  /// Published as they stand. The bound is then on what the output adds to them.
  Columns keep{};
  CodingRules coding{};
  /// The column of survey weights. The bound holds for the rows and for the weighted rows both.
  std::optional<std::string> survey_weight{};
  /// Makes the bound hold, with this probability, for the population that the rows were drawn from.
  std::optional<double> confidence{};
  /// For "mi": the more private of the secret columns. An output says no more about them than
  /// about the rest of the secret.
  Columns priority{};
  /// "optimal", or a published construction: "singular-vector", "linear-program", "watchdog",
  /// "subset-merging", "frl", "sfrl", "poisson", "efrl" or "esfrl".
  std::string method = "optimal";
  /// For "singular-vector": P(U|U'), 2 by 2, when the adversary sees only U'.
  Matrix reverse_channel{};
  /// Columns that a reader already knows, and that the mechanism neither reads nor publishes. The
  /// bound is then on what the output adds to them.
  Columns given{};
  /// Bounds each secret column on its own. Their combinations are then not protected.
  bool separately = false;
  /// Earlier releases about the same people. The bound is then on all the releases together.
  std::vector<MechanismSpec> after{};
};

/// Throws InputError for what is wrong with `problem` on any table, so that a caller can find out
/// before reading one.
void validate(const Problem& problem);

/// The columns to count in order to solve `problem`: each that it names, once.
Columns counted_columns(const Problem& problem);

}  // namespace leakbound
