#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

struct Table;

/// The chance of one secret value before a row is seen, and its range over all that a row can show.
struct Belief {
  Cells secret;
  double prior = 0;
  double lowest = 0;
  double highest = 0;
  /// The cells that the reader already knows: the kept ones, and then the given ones.
  Cells given{};
};

/// What seeing one row reveals about its secret.
struct Disclosure {
  /// By criterion name, each on the scale of its epsilon. May be infinite.
  std::map<std::string, double> leakage;
  /// In byte order of the kept cells, then of the secret's.
  std::vector<Belief> beliefs;
};

/// What the useful columns reveal as they stand.
struct Inspection {
  std::size_t useful_values = 0;
  double useful_bits = 0;  ///< H(Y)
  double secret_bits = 0;  ///< H(S)
  Disclosure disclosure;
};

/// The order at which "alpha-lift" is reported when none is given.
inline constexpr double kDefaultAlpha = 2;

/// `alpha` is the order at which "alpha-lift" is measured. With `keep`, the disclosure is what the
/// useful columns add to those.
Inspection inspect(const Counts& counts, const Columns& secret, const Columns& useful,
                   double alpha = kDefaultAlpha, const Columns& keep = {});

/// How a prioritised secret's leakage divides.
struct PriorityLeakage {
  double priority_bits = 0;  ///< I(U;S1), where S1 is the more private part.
  double other_bits = 0;     ///< I(U;S2)
  /// Whether the first is at most the second.
  bool holds = false;
};

/// What a kernel leaks and keeps on one table.
struct Audit {
  /// Whether the criterion holds. Decided in exact or outward-rounded arithmetic.
  bool holds = false;
  /// The outputs that break a per-output criterion, as indices into the spec's, in order.
  std::vector<std::uint32_t> failing_outputs;
  Disclosure disclosure;
  /// The number of outputs that can occur on this table.
  std::size_t outputs = 0;
  /// I(Y;U), or I(T;U) with a target.
  double information_bits = 0;
  /// What publishing the useful columns unchanged would keep: H(Y), or I(T;Y) with a target.
  double raw_information_bits = 0;
  /// I(S;U|Y): what U adds for someone who knows the true Y. Zero with hidden access.
  double extra_leakage_given_useful_bits = 0;
  /// The expected share of rows released as they were, when the outputs are real values.
  std::optional<double> unchanged;
  /// With kept columns, `disclosure` is what U adds to them, information is about (K,U), and this
  /// is what the whole released row reveals. With given columns or separate secrets, it is what
  /// that row alone reveals about the whole secret. No bound covers it.
  std::optional<Disclosure> whole_row;
  /// With survey weights: the disclosure in the weighted population. `holds` covers it too.
  std::optional<Disclosure> weighted;
  /// With a prioritised secret. `holds` covers it too.
  std::optional<PriorityLeakage> priority;
  /// For a population guarantee that does not hold on this table: whether a sample of this size
  /// could show such an excess by chance.
  bool within_sampling_noise = false;
  /// With a target: the "parity" of the target itself, which whoever trains a model has too.
  std::optional<double> target_parity{};
  /// For secret columns that are bounded separately. `disclosure` then has the worst of each
  /// measure, and all the beliefs, whose values are written "column: value".
  std::map<std::string, Disclosure> each_secret{};
};

/// Counts audited_columns(spec). Unlike count(), it reads a value as the mechanism spells it, such
/// as 7 for 7.0, and reads the mechanism's survey weights as numbers. Past a thousand
/// combinations, a binned cell may be counted as another of its bin.
Counts count_for_audit(const Table& table, const MechanismSpec& spec);

/// Cells are coded as `spec` says. Throws InputError when `spec` is malformed or has no row for a
/// value in `counts`.
Audit audit(const Counts& counts, const MechanismSpec& spec);

/// For an audit of `spec` that does not hold: which part of the bound fails, and by how much.
std::string describe_excess(const MechanismSpec& spec, const Audit& audit);

}  // namespace leakbound
