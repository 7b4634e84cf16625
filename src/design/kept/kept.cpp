#include "design/kept/kept.h"

#include "base/text.h"
#include "certify/strata.h"
#include "design/accuracy/accuracy.h"
#include "design/information/groups.h"
#include "design/kept/subproblem.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

/// The design for the rows that share their kept cells.
struct KeptPart {
  Cells kept;
  double share = 0;
  Design design;
};

/// Group codes run on from part to part, so that a code names one group of the whole release.
void renumber_groups(MechanismSpec& spec) {
  spec.columns[0] = unused_name("group", union_of({spec.useful, spec.keep}));
  for (std::size_t u = 0; u < spec.outputs.size(); ++u) {
    spec.outputs[u][0] = group_code(u, spec.outputs.size());
  }
}

/// The one kernel that reads the kept cells and then acts as their part does.
MechanismSpec joined_spec(const Problem& problem, const std::vector<KeptPart>& parts) {
  MechanismSpec spec = parts[0].design.mechanism.spec();
  const bool has_groups = spec.columns != spec.useful;
  spec.keep = problem.keep;
  spec.reads = union_of({problem.keep, spec.reads});
  spec.survey_weight = problem.survey_weight;
  spec.confidence = problem.confidence;
  spec.outputs.clear();
  spec.kernel.clear();

  std::map<Cells, std::uint32_t> numbers;
  for (const KeptPart& part : parts) {
    const MechanismSpec& own = part.design.mechanism.spec();
    // A method may certify another bound than the one that it was given.
    spec.criterion.epsilon = std::max(spec.criterion.epsilon, own.criterion.epsilon);
    if (has_groups) {
      numbers.clear();
    }
    std::vector<std::uint32_t> renumbered;
    for (const Cells& output : own.outputs) {
      const auto [entry, is_new] =
          numbers.try_emplace(output, static_cast<std::uint32_t>(spec.outputs.size()));
      if (is_new) {
        spec.outputs.push_back(output);
      }
      renumbered.push_back(entry->second);
    }
    for (KernelRow row : own.kernel) {
      row.input.insert(row.input.begin(), part.kept.begin(), part.kept.end());
      for (std::uint32_t& output : row.outputs) {
        output = renumbered[output];
      }
      spec.kernel.push_back(std::move(row));
    }
  }
  if (has_groups) {
    renumber_groups(spec);
  }
  if (spec.criterion.max_outputs) {
    spec.criterion.max_outputs = std::max(*spec.criterion.max_outputs, spec.outputs.size());
  }
  return spec;
}

/// The parts' notes or warnings. One that not all of them have says where it applies.
std::vector<Message> joined_remarks(const Problem& problem, const std::vector<KeptPart>& parts,
                                    std::vector<Message> Remarks::*remarks) {
  constexpr std::size_t kMostShown = 6;
  std::vector<Message> in_order;
  std::map<Message, std::vector<const Cells*>> places;
  for (const KeptPart& part : parts) {
    for (const Message& remark : part.design.remarks.*remarks) {
      if (!places.contains(remark)) {
        in_order.push_back(remark);
      }
      places[remark].push_back(&part.kept);
    }
  }
  std::vector<Message> joined;
  std::size_t local = 0;
  for (const Message& remark : in_order) {
    const std::vector<const Cells*>& where = places.at(remark);
    if (where.size() == parts.size()) {
      joined.push_back(parts.size() == 1 ? remark
                                         : compose("Within each value of {}: {}",
                                                   describe_cells(problem.keep), remark));
    } else if (++local <= kMostShown) {
      joined.push_back(
          compose("Where {} is {}{}: {}", describe_cells(problem.keep), describe_cells(*where[0]),
                  where.size() > 1 ? fmt::format(", and {} more", where.size() - 1) : "", remark));
    }
  }
  if (local > kMostShown) {
    joined.push_back(message("remarks-left-off",
                             "{} more remarks on single values of {} are left off.",
                             local - kMostShown, describe_cells(problem.keep)));
  }
  return joined;
}

}  // namespace

struct KeptStrata {
  std::vector<Subproblem> all;
};

namespace {

/// When the bound is on the mean over the strata, one of them may spend what another saves.
bool can_share_budget(const Problem& problem) {
  return traits_of(problem.criterion).is_mean && problem.criterion.epsilon > 0 &&
         problem.method == "optimal" && !problem.survey_weight && !problem.confidence &&
         !has_several_bounds(problem) && !problem.criterion.max_outputs &&
         problem.loss.kind != LossKind::kCosts;
}

/// Whether the parts' own upper bounds make one for the whole.
bool is_separable(const Problem& problem) {
  const Criterion& criterion = problem.criterion;
  if (traits_of(criterion).needs_output_cap || criterion.max_outputs) {
    // The file caps the total of the outputs, which a part could use more of, unless its outputs
    // are its own values and it may release them all.
    return problem.utility == Utility::kAccuracy && !criterion.max_outputs;
  }
  return !traits_of(criterion).is_mean || criterion.epsilon == 0;
}

struct Solved {
  std::vector<KeptPart> parts;
  /// The most mean utility within the strata, when that is known.
  std::optional<double> most;
};

std::shared_ptr<KeptStrata> strata_of(const Plan& plan, DesignPart design_part) {
  const Problem& problem = plan.problem;
  if (problem.utility == Utility::kAccuracy) {
    // A cost table is checked against the whole table, since each stratum sees only part of it.
    least_possible_loss(problem, number_counts(plan.counts, problem));
  }
  std::map<Cells, Counts> split = split_counts(plan.counts, problem.keep);
  auto strata = std::make_shared<KeptStrata>();
  strata->all.reserve(split.size());
  for (auto& [kept, part] : split) {
    strata->all.emplace_back(plan, kept, std::move(part), split.size(), design_part);
  }
  return strata;
}

Solved solve_parts(const Plan& plan, std::vector<Subproblem>& strata) {
  const Problem& problem = plan.problem;
  for (Subproblem& stratum : strata) {
    stratum.restate(problem.criterion);
  }
  Solved solved;
  std::vector<double> budgets(strata.size(), problem.criterion.epsilon);
  const bool is_alone = strata.size() == 1;
  if (can_share_budget(problem) && !is_alone) {
    std::vector<BudgetPart> claims;
    claims.reserve(strata.size());
    std::size_t probes = 0;
    for (Subproblem& stratum : strata) {
      const auto yield = [&](double budget) {
        plan.control.report("sharing the bound between the kept values",
                            std::min(static_cast<double>(probes++) /
                                         static_cast<double>(kMostProbes * strata.size()),
                                     1.0));
        Control silent({.effort = plan.control.effort(),
                        .threads = plan.control.threads(),
                        .should_stop = [&] { return plan.control.should_stop(); }});
        return stratum.yield_at(budget, silent);
      };
      claims.push_back(
          {stratum.share_of(plan.counts), stratum.most_leakage(), yield, stratum.known_budgets()});
    }
    // A part with next to no budget may overrun it by the smallest exact bound.
    Allocation allocation =
        share_budget(claims, problem.criterion.epsilon, 2 * kSmallestExactBound);
    budgets = std::move(allocation.budgets);
    solved.most = allocation.most;
  }
  double most = 0;
  PartsProgress progress(plan.control, "designing within each kept value", strata.size());
  for (std::size_t k = 0; k < strata.size(); ++k) {
    Control own(progress.options_for(k));
    const KeptPart& part = solved.parts.emplace_back(KeptPart{
        strata[k].kept(), strata[k].share_of(plan.counts), strata[k].design_at(budgets[k], own)});
    progress.advance(k, 1);
    strata[k].forget_below(budgets[k]);
    most += part.share * yield_of(part.design).most;
  }
  if (is_separable(problem) || is_alone) {
    solved.most = most;
  }
  return solved;
}

void add_bounds(const Plan& plan, const Solved& solved, Finding& found) {
  double achieved = 0;
  bool all_optimal = true;
  for (const KeptPart& part : solved.parts) {
    achieved += part.share * yield_of(part.design).achieved;
    all_optimal = all_optimal && part.design.status == Status::kOptimal;
  }
  found.most_bits = most_information_bits(plan.counts, plan.problem);
  if (plan.problem.utility == Utility::kAccuracy) {
    found.loss = -achieved;
    found.least_loss = std::max(-solved.most.value_or(0), 0.0);
  } else if (solved.most) {
    const double bits = found.mechanism.certificate().information_bits;
    found.most_bits = std::min(found.most_bits, bits + std::max(*solved.most - achieved, 0.0));
  }
  found.closed_gap = all_optimal && is_separable(plan.problem) ? HUGE_VAL : kOptimalGap;
  found.bound_source =
      solved.most ? "the limits within each kept value" : "all that the mechanism reads";
}

}  // namespace

Finding find_within_kept(const Plan& plan, DesignPart design_part) {
  const Problem& problem = plan.problem;
  if (!plan.trail.strata) {
    plan.trail.strata = strata_of(plan, design_part);
  }
  const Solved solved = solve_parts(plan, plan.trail.strata->all);
  MechanismSpec spec = joined_spec(problem, solved.parts);
  if (can_share_budget(problem)) {
    spec.criterion = problem.criterion;
  }
  Finding found{.mechanism = certify_for(plan, std::move(spec)),
                .remarks = {joined_remarks(problem, solved.parts, &Remarks::notes),
                            joined_remarks(problem, solved.parts, &Remarks::warnings)}};
  add_bounds(plan, solved, found);
  if (problem.utility == Utility::kAccuracy) {
    found.remarks.notes.push_back(
        message("values-within-kept",
                "Only values that occur with a row's kept cells are released beside them, and the "
                "search is over such mechanisms."));
  }
  if (found.mechanism.spec().criterion.max_outputs) {
    found.remarks.notes.push_back(message(
        "cap-within-kept",
        "The cap on outputs was applied within each kept value. The file records their total."));
  }
  return found;
}

}  // namespace leakbound
