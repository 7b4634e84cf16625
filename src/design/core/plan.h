#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/message.h"
#include "leakbound/design.h"
#include "leakbound/mechanism.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"
#include "solver/search/solve.h"

// A design has four stages. The table is coded, the choices are settled into a plan, one route
// searches for a mechanism, and finish() judges what it found (finish.h).

namespace leakbound {

/// The first stage of a design. Bins, pools and markers of missing values are fitted to the table,
/// and the problem is restated in the categories that they give, so no later stage deals with them.
struct CodedProblem {
  /// Null when there is no coding, and `counts` are the caller's own.
  std::unique_ptr<const Counts> recoded;
  const Counts& counts;
  Problem problem;
  Coding coding;
  /// What the user should know about the columns, whichever mechanism is found.
  Remarks remarks{};
};

/// `problem` must be valid, and `counts` must outlive the result.
CodedProblem code_problem(const Counts& counts, const Problem& problem);
CodedProblem code_problem(const Counts&& counts, const Problem& problem) = delete;

/// For the design that goes back to the caller: adds the remarks about the table, after those about
/// the mechanism, and spells them all.
void add_table_remarks(const CodedProblem& coded, Design& design);

struct KeptStrata;

/// What a design leaves for the next design of the same problem, whose bound must be no tighter.
/// Everything that was allowed is then still allowed, so each search can go on from the last.
struct Trail {
  /// Whether more designs will follow, so that it pays to remember each search within kept cells.
  bool is_series = false;
  /// Only the figures are wanted. Each mechanism is still certified, but its groups have no labels
  /// and do not pair values that look alike, which on a large table is most of the work.
  bool is_draft = false;
  SolverTrail solver;
  /// For "weighted-l1": the searches for its two "l1" seeds.
  std::array<SolverTrail, 2> seeds;
  /// The last answer of the search for "weighted-l1" or for a priority.
  Mixture mixture;
  /// The same for accuracy, in the solver's own terms.
  Mixture moves;
  /// For a confidence: the outputs of each block.
  std::vector<Mixture> kernels;
  /// For a population: at most one, for the design that leaves the population aside.
  std::vector<Trail> for_rows;
  std::shared_ptr<KeptStrata> strata;
};

/// The part of a plan that depends on neither the bound nor the method. A caller that solves one
/// problem at many bounds prepares it once.
struct PreparedCounts {
  /// These are already coded.
  const Counts& counts;
  /// How they were coded. Every mechanism carries it, to code the rows that it releases.
  Coding coding;
  /// Not needed with kept columns, because the rows of each kept value are numbered separately.
  NumberedCounts numbered;
};

/// Throws InputError for a table that is empty or too large.
PreparedCounts prepare(const Counts& counts, const Problem& problem, Coding coding = {});

/// The search that a problem calls for.
enum class DesignRoute {
  kWithinKept,
  kPublished,
  kPopulation,
  kPriority,
  kAccuracy,
  kAccuracyUnderSeveral,
  kInformation
};

/// `problem` must be valid.
DesignRoute route_for(const Problem& problem);

/// Everything that a search needs, with each choice made. The problem is valid, its criterion is
/// the one that a mechanism file will carry, and any cap on outputs is filled in, so a search
/// applies no default of its own. Only DesignRoute::kWithinKept has the criterion as it was stated,
/// because it makes a plan for each kept value.
///
/// A plan is cheap to copy, and a route that needs the answer to an easier problem changes a copy.
struct Plan {
  const Counts& counts;
  const Coding& coding;
  const NumberedCounts& numbered;
  Problem problem;
  /// The criterion in the user's own terms, for the remarks.
  Criterion stated;
  DesignRoute route;
  Control& control;
  Trail& trail;
};

/// `criterion` under its name in a mechanism file. A cap that is needed and was not given allows
/// one output for each useful value.
Criterion settled(const Criterion& criterion, const NumberedCounts& numbered);

/// `problem` must be valid, and the other arguments must outlive the plan. Throws InputError when
/// the cap on outputs leaves no room for all the values that the problem would release.
Plan make_plan(const PreparedCounts& prepared, const Problem& problem, Control& control,
               Trail& trail);

/// What releasing all that the mechanism reads would keep: I(T;K,Y), or I(T;K,Y,S).
double most_information_bits(const Counts& counts, const Problem& problem);

/// Gives `spec` the plan's coding and its final labels, and then certifies it. The certificate is
/// thus for the very text that is released, and the mechanism never has to change afterwards.
Mechanism certify_for(const Plan& plan, MechanismSpec spec);

struct Attempt {
  std::optional<Mechanism> mechanism{};
  /// When there is no mechanism: the outputs at fault, in order, if any can be named.
  std::vector<std::uint32_t> failing_outputs{};
};

/// As certify_for(), for a search that can go on when a kernel breaks its bound.
Attempt attempt(const Plan& plan, MechanismSpec spec);

}  // namespace leakbound
