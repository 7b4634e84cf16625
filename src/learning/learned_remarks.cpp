#include "learning/learned_remarks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"
#include "coding/small_values.h"
#include "design/core/constant_secret.h"

namespace leakbound {
namespace {

/// A kernel needs about so many standard errors of room to pass.
constexpr double kErrorsToPass = 3;
/// Trees find little in a smaller table.
constexpr double kFewestUsefulRows = 2000;

void add_predictions(const LearnedOutcome& outcome, Design& design) {
  const ScoredGroups& groups = outcome.groups;
  std::vector<std::string> figures;
  for (const auto& [name, value, words] :
       {std::tuple("held_out_auc", groups.auc, "an AUC"),
        std::tuple("held_out_accuracy", groups.accuracy, "an accuracy"),
        std::tuple("held_out_r_squared", groups.r_squared, "an R²")}) {
    if (value) {
      design.details[name] = *value;
      figures.push_back(fmt::format("{} of {:.3f}", words, *value));
    }
  }
  design.details["design_rows"] = static_cast<double>(outcome.table.design_rows.size());
  design.details["held_out_rows"] = static_cast<double>(outcome.table.held_out_rows.size());
  if (!figures.empty()) {
    design.remarks.notes.push_back(message(
        "held-out-prediction", "On the held-out rows, the scores predict {} with {}.",
        listed({outcome.table.target.name}), fmt::format("{}", fmt::join(figures, " and "))));
  }
}

void advise_more_rows(const LearnedOutcome& outcome, Design& design) {
  const TestedBound& bound = outcome.bound;
  const auto rarest =
      static_cast<std::size_t>(std::ranges::min_element(bound.sizes) - bound.sizes.begin());
  const double used = kErrorsToPass * bound.error(rarest, 0.5) / bound.allowance();
  const auto people = static_cast<double>(outcome.table.rows - outcome.table.repeated_id_rows);
  if (outcome.most_outputs == 1 || (used <= 1 && !outcome.is_mostly_noise)) {
    return;
  }
  const char* const result = design.mechanism.spec().outputs.size() == 1
                                 ? "gives every row the same output"
                             : outcome.is_mostly_noise ? "is mostly noise"
                                                       : "keeps less than it could";
  if (bound.allowance() <= kSmallestExactBound) {
    design.remarks.warnings.push_back(message(
        "too-few-rows",
        "no number of rows can show that a bound of 0 holds, so the mechanism {}. Give a larger {}",
        result, option("epsilon")));
    return;
  }
  // Errors shrink as the root of the rows, and so many would leave half of the bound free.
  const double needed =
      to_digits(std::clamp(people * 4 * used * used, kFewestUsefulRows, 1e18), 2, Round::kUp);
  if (needed <= people) {
    design.remarks.warnings.push_back(
        outcome.cells == 1 ? message("nothing-learned",
                                     "the trees found nothing in the useful columns that predicts "
                                     "the target, so the mechanism {}",
                                     result)
                           : message("test-failed-early",
                                     "the held-out rows passed only a cautious mechanism, which "
                                     "{}. More rows, or a larger {}, would do better",
                                     result, option("epsilon")));
    return;
  }
  design.details["rows_needed"] = needed;
  design.remarks.warnings.push_back(message(
      "too-few-rows",
      "the rows are too few for this bound, so the mechanism {}. {} with {} in {} could be "
      "held out. A table of about {} like these would do better{}, and so would a larger {}",
      result, bound.sizes[rarest] == 0 ? "No row" : "Only " + counted(bound.sizes[rarest], "row"),
      describe_cells(outcome.table.cohorts.cells[rarest]),
      describe_cells(design.mechanism.spec().secret),
      with_commas(static_cast<std::uint64_t>(needed)) +
          (outcome.table.repeated_id_rows > 0 ? " people" : " rows"),
      bound.sizes.size() > 2 ? ", so would merging rare secret values" : "", option("epsilon")));
}

}  // namespace

void add_learned_remarks(const LearnedOutcome& outcome, Design& design) {
  const MechanismSpec& spec = design.mechanism.spec();
  add_predictions(outcome, design);
  if (outcome.table.repeated_id_rows > 0) {
    design.remarks.notes.push_back(
        message("one-row-tested",
                "Some people have several rows, and one of each was tested. The bound is for one "
                "row of a person, and several of them can reveal more."));
  }
  if (outcome.table.has_unlabelled_rows()) {
    design.remarks.notes.push_back(message(
        "target-is-missing",
        "Some rows have an empty target. The scores are the chances among those that have one."));
  }
  append(design.remarks.notes, coded_secret_limits(spec.coding, spec.secret));
  advise_more_rows(outcome, design);
  for (auto warning : {warn_of_constant_secret(spec.learned->whole_table, spec.secret),
                       find_small_values(design.mechanism.counts(), spec).warning}) {
    if (warning) {
      design.remarks.warnings.push_back(std::move(*warning));
    }
  }
}

}  // namespace leakbound
