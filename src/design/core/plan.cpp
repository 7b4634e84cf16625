#include "design/core/plan.h"

#include <algorithm>

#include "base/text.h"
#include "certify/channel.h"
#include "coding/advice.h"
#include "coding/labels.h"
#include "coding/recoder.h"
#include "coding/rules.h"
#include "coding/small_values.h"
#include "design/core/constant_secret.h"
#include "design/core/earlier_releases.h"
#include "design/core/empty_bounds.h"
#include "design/core/search_space.h"
#include "design/core/shifted_values.h"
#include "design/core/target_doubts.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

/// Every column of the problem but the survey weight, whose cells must stay numbers.
Columns codable_columns(const Problem& problem) {
  Columns columns =
      union_of({problem.secret, problem.useful, problem.target, problem.keep, problem.given});
  std::erase_if(columns, [&](const std::string& name) { return name == problem.survey_weight; });
  return columns;
}

/// A pool takes the place of the first of its values.
Cells coded_order(const Cells& order, const Recoder& recoder) {
  Cells coded;
  for (const std::string& cell : order) {
    std::string category = recoder.apply({cell}).front();
    if (category == cell || std::ranges::find(coded, category) == coded.end()) {
      coded.push_back(std::move(category));
    }
  }
  return coded;
}

/// Gives the distance loss the order of the categories of each coded useful column.
void restate_orders(CodedProblem& coded) {
  auto& orders = coded.problem.loss.orders;
  for (const auto& [column, coding] : coded.coding) {
    if (!has_column(coded.problem.useful, column)) {
      continue;
    }
    if (orders.contains(column)) {
      orders[column] = coded_order(orders[column], Recoder(coded.coding, {column}));
    } else if (!coding.kind.empty()) {
      orders[column] = coding.labels;
      orders[column].push_back(coding.missing_label);
      const Counts present = coded.counts.select({column});
      const bool has_missing = std::any_of(present.begin(), present.end(), [&](const auto& row) {
        return row.first.front() == orders[column].back();
      });
      coded.remarks.notes.push_back(message(
          "distance-in-bins", "Distance in {} is counted in bins{}.", in_quotes(column),
          has_missing ? compose(", and a missing value lies one past the last; {} can move it",
                                option("order"))
                      : ""));
    }
  }
}

void advise_bins(CodedProblem& coded) {
  const Problem& problem = coded.problem;
  for (const std::string& column : codable_columns(problem)) {
    const auto bins = coded.coding.find(column);
    if (bins != coded.coding.end() && !bins->second.kind.empty() &&
        coded.counts.select({column}).size() == 1) {
      coded.remarks.warnings.push_back(
          message("one-bin",
                  "every row falls in one bin of {}. Commas separate the "
                  "edges, so write a decimal with a point",
                  in_quotes(column)));
    }
    const auto advice = suggest_bins(coded.counts, column);
    if (!advice) {
      continue;
    }
    // The design is about to fail, and would lose a warning.
    if (problem.keep.empty() && has_column(problem.secret, column) &&
        coded.counts.select({column}).size() > kMostSecretValues) {
      throw InputError(message("too-many-secret-values", "the limit is {} secret values, but {}",
                               kMostSecretValues, *advice));
    }
    coded.remarks.warnings.push_back(*advice);
  }
}

/// Groups list their values in byte order, which puts [100, 200) before [20, 30).
void put_bins_in_order(MechanismSpec& spec) {
  for (std::size_t column = 0; column < spec.columns.size(); ++column) {
    const auto coding = spec.coding.find(spec.columns[column]);
    if (coding == spec.coding.end() || coding->second.kind.empty() ||
        !has_column(spec.useful, coding->first)) {
      continue;
    }
    for (Cells& output : spec.outputs) {
      output[column] = with_bins_in_order(output[column], coding->second.labels);
    }
  }
}

MechanismSpec as_released(const Plan& plan, MechanismSpec spec) {
  spec.coding = plan.coding;
  put_bins_in_order(spec);
  return spec;
}

}  // namespace

CodedProblem code_problem(const Counts& counts, const Problem& problem) {
  Coding coding = fit_columns(counts, problem.coding, codable_columns(problem));
  std::vector<MechanismSpec> earlier = earlier_releases(problem.after);
  std::vector<Message> notes = take_earlier_coding(earlier, problem, coding);
  auto recoded = coding.empty() ? nullptr : std::make_unique<const Counts>(recode(counts, coding));
  const Counts& categories = recoded ? *recoded : counts;
  CodedProblem coded{std::move(recoded), categories, problem, std::move(coding)};
  coded.problem.coding = {};
  coded.problem.after = std::move(earlier);
  coded.remarks.notes = std::move(notes);
  append(coded.remarks.notes, coded_secret_limits(coded.coding, problem.secret));
  append(coded.remarks.warnings, warn_of_empty_bounds(coded.counts, roles_of(problem)));
  append(coded.remarks.warnings, warn_of_earlier_bounds(problem));
  append(coded.remarks.notes, describe_missing(counts, coded.coding));
  if (problem.loss.kind == LossKind::kDistance) {
    restate_orders(coded);
  }
  advise_bins(coded);
  append(coded.remarks.warnings, warn_of_missing_codes(counts, coded.coding));
  append(coded.remarks.warnings, doubts_about_target(coded.counts, problem));
  if (auto warning = warn_of_constant_secret(coded.counts, problem.secret)) {
    coded.remarks.warnings.push_back(std::move(*warning));
  }
  return coded;
}

void add_table_remarks(const CodedProblem& coded, Design& design) {
  append(design.remarks.notes, coded.remarks.notes);
  append(design.remarks.warnings, coded.remarks.warnings);
  const MechanismSpec& spec = design.mechanism.spec();
  if (auto warning = find_small_values(coded.counts, spec).warning) {
    design.remarks.warnings.push_back(std::move(*warning));
  }
  if (coded.problem.utility == Utility::kAccuracy && !coded.problem.keep_distribution) {
    if (auto warning = warn_of_shifted_values(coded.counts, spec)) {
      design.remarks.warnings.push_back(std::move(*warning));
    }
  }
  spell_remarks(design);
}

PreparedCounts prepare(const Counts& counts, const Problem& problem, Coding coding) {
  return {counts, std::move(coding),
          problem.keep.empty() ? number_counts(counts, problem) : NumberedCounts{}};
}

DesignRoute route_for(const Problem& problem) {
  if (!problem.keep.empty()) {
    return DesignRoute::kWithinKept;
  }
  if (problem.method != "optimal") {
    return DesignRoute::kPublished;
  }
  if (problem.survey_weight || problem.confidence) {
    return DesignRoute::kPopulation;
  }
  if (!problem.priority.empty()) {
    return DesignRoute::kPriority;
  }
  if (problem.utility == Utility::kInformation) {
    return DesignRoute::kInformation;
  }
  return needs_several_regions(problem) ? DesignRoute::kAccuracyUnderSeveral
                                        : DesignRoute::kAccuracy;
}

Criterion settled(const Criterion& criterion, const NumberedCounts& numbered) {
  Criterion result = canonical(criterion);
  if (traits_of(result).needs_output_cap && !result.max_outputs) {
    result.max_outputs = numbered.useful_values.size();
  }
  return result;
}

Plan make_plan(const PreparedCounts& prepared, const Problem& problem, Control& control,
               Trail& trail) {
  Plan plan{.counts = prepared.counts,
            .coding = prepared.coding,
            .numbered = prepared.numbered,
            .problem = problem,
            .stated = problem.criterion,
            .route = route_for(problem),
            .control = control,
            .trail = trail};
  if (plan.route == DesignRoute::kWithinKept) {
    return plan;
  }
  plan.problem.criterion = settled(problem.criterion, plan.numbered);
  const std::size_t values = plan.numbered.useful_values.size();
  const std::size_t cap = plan.problem.criterion.max_outputs.value_or(values);
  if (problem.as_values && cap < values) {
    throw InputError(
        fmt::format("as-values releases all {} useful values, which is above the cap of {} "
                    "outputs; raise the cap, or use accuracy utility",
                    values, cap));
  }
  if (problem.keep_distribution && cap < values) {
    throw InputError(fmt::format(
        "keeping the distribution releases all {} useful values, but max_outputs is {}; raise "
        "max_outputs, or stop keeping the distribution",
        values, cap));
  }
  require_room_after_earlier(plan);
  return plan;
}

double most_information_bits(const Counts& counts, const Problem& problem) {
  const Columns& target = problem.target.empty() ? problem.useful : problem.target;
  const Columns reads =
      union_of({problem.keep, problem.useful,
                problem.access == Access::kObserved ? problem.secret : Columns{}});
  const auto bits_in = [&](const Columns& columns) {
    double nats = 0;
    for (const auto& [cells, weight] : counts.select(columns)) {
      nats += entropy_term(weight.to_double() / counts.total().to_double());
    }
    return nats / kNatsPerBit;
  };
  return std::max(bits_in(target) + (bits_in(reads) - bits_in(union_of({reads, target}))), 0.0);
}

Mechanism certify_for(const Plan& plan, MechanismSpec spec) {
  const certify::CheckWatcher watcher(
      [&](double share) { plan.control.report("certifying", share); });
  return Mechanism::certify(plan.counts, as_released(plan, std::move(spec)));
}

Attempt attempt(const Plan& plan, MechanismSpec spec) {
  // It names no output when the bound holds for the rows, but not with the confidence asked for.
  detail::Refusal refusal;
  const certify::CheckWatcher watcher(
      [&](double share) { plan.control.report("certifying", share); });
  try {
    return {.mechanism =
                Mechanism::certify(plan.counts, as_released(plan, std::move(spec)), refusal)};
  } catch (const BoundError&) {
    return {.failing_outputs = std::move(refusal.failing_outputs)};
  }
}

}  // namespace leakbound
