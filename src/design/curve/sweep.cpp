#include "design/curve/sweep.h"

#include <algorithm>
#include <ranges>

#include "design/core/finish.h"
#include "design/curve/epsilons.h"
#include "design/designer.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

// The share of a design's work on a proof by branching.
constexpr double kProofShare = 0.0625;

// Gives `design` the mechanism of `other` if that is better. Its own bounds still hold.
void adopt_if_better(Design& design, const Design& other) {
  if (yield_of(other).achieved > yield_of(design).achieved) {
    design.mechanism = other.mechanism;
    design.loss = other.loss;
  }
}

// `design` as an answer at a larger epsilon, where its bounds say nothing.
Design without_bounds(Design design, const CodedProblem& coded) {
  design.status = Status::kFeasible;
  design.upper_bound_bits = most_information_bits(coded.counts, coded.problem);
  if (design.loss) {
    design.loss_lower_bound = 0;
  }
  return design;
}

// What no mechanism can keep at one epsilon, none can at a smaller one.
void inherit_bounds(CurveResult& result, const CurveResult& later) {
  result.upper_bound_bits = std::min(result.upper_bound_bits, later.upper_bound_bits);
  if (result.loss) {
    result.loss_lower_bound = std::max(result.loss_lower_bound, later.loss_lower_bound);
  }
}

}  // namespace

Sweep::Sweep(const CodedProblem& coded, bool keep_mechanisms)
    : coded_(coded),
      keep_mechanisms_(keep_mechanisms),
      // Only a mechanism that leaves the sweep needs to carry the coding.
      prepared_(prepare(coded.counts, coded.problem, keep_mechanisms ? coded.coding : Coding{})) {
  const Problem& problem = coded.problem;
  trail_.is_series = true;
  trail_.solver.proof_share = kProofShare;
  // The others build on the groups, and would then depend on whether mechanisms are kept.
  trail_.is_draft = !keep_mechanisms && !problem.as_values && problem.priority.empty() &&
                    !problem.survey_weight && !problem.confidence;
}

Design Sweep::design_of(const Problem& problem, Control& control) const {
  return design_prepared(prepared_, problem, control);
}

std::optional<Design> Sweep::solve(CurvePoint& point, Control& control) {
  Problem problem = coded_.problem;
  problem.criterion = at_epsilon(problem.criterion, point.epsilon);
  try {
    return design_prepared(prepared_, problem, control, &trail_);
  } catch (const ConflictingDemands& error) {
    point.reason_as_data = error.message();
  } catch (const InputError& error) {
    // A published method may hold for some epsilons only.
    if (problem.method == "optimal") {
      throw;
    }
    point.reason_as_data = error.message();
  } catch (const Error& error) {
    // The search for accuracy can end before it has placed every value.
    if (problem.utility != Utility::kAccuracy) {
      throw;
    }
    point.reason_as_data = error.message();
  }
  return std::nullopt;
}

CurveResult Sweep::result_of(const Design& design) const {
  const Audit& audit = design.mechanism.certificate();
  return {.status = design.status,
          .information_bits = audit.information_bits,
          .upper_bound_bits = design.upper_bound_bits,
          .loss = design.loss,
          .loss_lower_bound = design.loss_lower_bound,
          .unchanged = audit.unchanged,
          .outputs = audit.outputs,
          .disclosure = audit.disclosure,
          .mechanism = keep_mechanisms_ ? std::optional(design.mechanism) : std::nullopt};
}

void Sweep::keep_common_remarks(const Design& design) {
  for (auto [kept, own] :
       {std::pair{&notes_, &design.remarks.notes}, {&warnings_, &design.remarks.warnings}}) {
    if (!carried_) {
      *kept = *own;
    }
    std::erase_if(*kept, [&listed = *own](const Message& remark) {
      return std::ranges::find(listed, remark) == listed.end();
    });
  }
}

void Sweep::advance(double epsilon, Control& control) {
  CurvePoint& point = points_.emplace_back(CurvePoint{.epsilon = epsilon});
  std::optional<Design> design = solve(point, control);
  if (design) {
    keep_common_remarks(*design);
  } else if (carried_) {
    design = without_bounds(*carried_, coded_);
    if (!first_failure_) {
      first_failure_ =
          message("point-carried-over",
                  "A point with no mechanism of its own keeps the one before. At epsilon {}: {}",
                  epsilon, point.reason_as_data);
    }
  } else {
    return;
  }
  if (carried_) {
    adopt_if_better(*design, *carried_);
  }
  point.reason_as_data = {};
  point.result = result_of(*design);
  carried_ = std::move(design);
}

bool Sweep::offer(const Design& rival) {
  if (!carried_) {
    return true;
  }
  if (rival.mechanism.spec().criterion.max_outputs >
      carried_->mechanism.spec().criterion.max_outputs) {
    return false;
  }
  // The curve of one method stays that method's.
  if (coded_.problem.method == "optimal" &&
      yield_of(rival).achieved > yield_of(*carried_).achieved) {
    adopt_if_better(*carried_, rival);
    points_.back().result = result_of(*carried_);
  }
  return true;
}

void Sweep::finish(Curve& curve) {
  const bool is_method = coded_.problem.method != "optimal";
  if (is_method && !carried_ && !points_.empty()) {
    throw InputError(points_.back().reason_as_data);
  }
  const CurveResult* later = nullptr;
  for (CurvePoint& point : std::views::reverse(points_)) {
    if (!point.result) {
      point.reason = spell(point.reason_as_data);
      continue;
    }
    // A method's bound is for the criterion that it claims, which may differ from point to point.
    if (later != nullptr && !is_method) {
      inherit_bounds(*point.result, *later);
    }
    judge_optimality(*point.result, point.result->information_bits);
    later = &*point.result;
  }
  curve.points = std::move(points_);
  curve.remarks = coded_.remarks;
  append(curve.remarks.notes, notes_);
  if (first_failure_) {
    curve.remarks.notes.push_back(*first_failure_);
  }
  append(curve.remarks.warnings, warnings_);
}

}  // namespace leakbound
