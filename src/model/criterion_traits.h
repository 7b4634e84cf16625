// What the rest of the library needs to know about each criterion, in one table.
//
// A criterion is three things: a row of this table, a region for the search to stay in
// (solver/regions/criterion_regions.cpp), and a proof that a mechanism meets it, with the measure
// that is reported (certify/per_output.cpp and certify/disclosure.cpp). The table holds no formula
// that the region or the proof uses, so that those two stay independent derivations.
// docs/architecture.md lists what else a criterion may be given.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/criterion.h"

namespace leakbound {

enum class CriterionId { kLift, kMaxLift, kAlphaLift, kChi2, kL1, kWeightedL1, kLdp, kMi, kParity };

/// A criterion that a mechanism can carry.
struct CriterionTraits {
  CriterionId id;
  std::string_view name;
  /// The unit of its epsilon. Empty for a plain number.
  std::string_view unit{};

  /// Whether it limits what each output reveals. If not, it weighs each output by how often that
  /// occurs, so a rare one may reveal everything.
  bool bounds_each_output = true;
  /// Whether it is a mean over the outputs and over the groups of kept cells, not their worst.
  bool is_mean = false;
  /// Whether it limits the factor by which the chance of any one secret value may rise, or fall.
  bool limits_rises = false;
  bool limits_falls = false;

  /// Whether `epsilon_lower` and `epsilon_upper` may be given.
  bool takes_sides = false;
  /// Whether it needs `alpha`.
  bool takes_order = false;
  /// Whether a mechanism needs `max_outputs`.
  bool needs_output_cap = false;
  bool takes_priority = false;
  /// Whether a confidence can extend it from the table to the population.
  bool takes_confidence = false;
  /// Whether that takes a test on held-out rows, as only a learned mechanism has.
  bool needs_held_out_rows = false;

  /// The criterion that it becomes when its order is infinite.
  std::string_view at_infinite_order{};
  /// An epsilon at which it is known to allow every mechanism.
  double loosest_epsilon = std::numeric_limits<double>::infinity();
  /// Ends the report's sentence "Seeing one released row ...". It may use {secret}, {epsilon},
  /// {alpha}, {factor} for e^epsilon, {points} for epsilon / 2 in percentage points and {gap} for
  /// epsilon in them. Without it a report only names the criterion.
  std::string_view effect{};
};

/// A practitioners' name for one of the criteria above, on a scale of its own. A problem may use
/// it, and the mechanism then carries the equal bound.
struct CriterionAlias {
  std::string_view name;
  /// What its bound is called in place of ε.
  std::string_view symbol;
  std::string_view restated_as;
  /// From its own bound to the epsilon of `restated_as`, and back.
  double (*to_epsilon)(double bound);
  double (*from_epsilon)(double epsilon);
  /// Whether going there and back gives the same number, with no rounding.
  bool is_exact = false;
};

/// One of the yes-or-no fields, such as `&CriterionTraits::takes_order`.
using CriterionTrait = bool CriterionTraits::*;

std::span<const CriterionTraits> all_criteria();

/// Null for an alias and for an unknown name.
const CriterionTraits* find_criterion(std::string_view name);
/// Null for any name but an alias.
const CriterionAlias* find_alias(std::string_view name);

/// An alias has the traits of what it is restated as. Throws InputError for an unknown name.
const CriterionTraits& traits_of(const Criterion& criterion);
const CriterionTraits& traits_of(CriterionId id);
/// For a name that may not have been validated. False for an alias and for an unknown name.
bool has_trait(std::string_view name, CriterionTrait trait);
std::vector<std::string> criteria_with(CriterionTrait trait);

/// The names that a problem may use: those of all_criteria(), then the aliases.
std::vector<std::string> criterion_names();

/// `criterion` as a mechanism file has it, which restates an alias and changes nothing else.
Criterion canonical(Criterion criterion);

/// `criterion` with another epsilon. Its sides and its secrets' own bounds keep their proportion.
Criterion at_epsilon(Criterion criterion, double epsilon);

/// What follows a figure under the criterion of this name: " bits", or nothing if it has no unit.
std::string unit_suffix(std::string_view name);
/// The name as a heading, with any unit: "mi (bits)".
std::string name_with_unit(std::string_view name);

}  // namespace leakbound
