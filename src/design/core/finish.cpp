#include "design/core/finish.h"

#include "coding/exposed_people.h"

namespace leakbound {
namespace {

/// Whether each useful value is released alone, and as itself where real values are released.
bool changes_nothing(const MechanismSpec& spec) {
  const auto is_itself = [&](const KernelRow& row) {
    const Cells& output = spec.outputs[row.outputs.front()];
    return std::equal(output.begin(), output.end(), row.input.begin());
  };
  return keeps_values_apart(spec) &&
         (spec.columns != spec.useful || std::ranges::all_of(spec.kernel, is_itself));
}

void add_remarks(const Plan& plan, Design& design) {
  const Problem& problem = plan.problem;
  const NumberedCounts& numbered = plan.numbered;
  const bool unchanged = changes_nothing(design.mechanism.spec());
  if (numbered.useful_values.size() == 1) {
    design.remarks.notes.push_back(message("constant-useful",
                                           "The useful columns are the same in every row, so they "
                                           "reveal nothing and there is nothing to keep."));
  } else if (unchanged) {
    design.remarks.notes.push_back(
        message("already-within-bound",
                "The useful columns already meet the bound, so no value is changed or mixed."));
  }
  const Criterion& met = design.mechanism.spec().criterion;
  if (met.name != plan.stated.name) {
    const bool draws =
        std::ranges::any_of(design.mechanism.spec().kernel,
                            [](const KernelRow& row) { return row.outputs.size() > 1; });
    design.remarks.notes.push_back(with_code(
        "criterion-restated",
        fmt::format(
            "{} at {} is {} at {:.6g}. {}", plan.stated.name, plan.stated.epsilon, met.name,
            met.epsilon,
            draws ? "A randomised release meets it in expectation only: the groups of one released "
                    "file scatter around the bound, small groups most."
                  : "The groups meet it as they are published.")));
  }
  if (problem.as_values && !unchanged) {
    design.remarks.notes.push_back(
        message("drawn-from-group",
                "Each value is drawn from its group, which keeps less than the group itself. The "
                "upper bound is for mechanisms of any kind."));
  }
}

}  // namespace

Design finish(const Plan& plan, Finding found) {
  Design design{.mechanism = std::move(found.mechanism),
                .upper_bound_bits = found.most_bits,
                .loss = found.loss,
                .loss_lower_bound = found.least_loss,
                .bound_source = std::move(found.bound_source),
                .cut_short = plan.control.was_stopped(),
                .details = std::move(found.details),
                .remarks = std::move(found.remarks)};
  judge_optimality(design, design.mechanism.certificate().information_bits, found.closed_gap);
  // The design for each kept value was finished here too, and has had these remarks.
  if (plan.route != DesignRoute::kWithinKept) {
    add_remarks(plan, design);
  }
  return design;
}

Yield yield_of(const Design& design) {
  if (design.loss) {
    return {-*design.loss, -design.loss_lower_bound.value_or(0)};
  }
  return {design.mechanism.certificate().information_bits, design.upper_bound_bits};
}

}  // namespace leakbound
