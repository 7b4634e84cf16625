#include "design/core/coded.h"

#include <algorithm>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "coding/advice.h"
#include "coding/recoder.h"
#include "coding/rules.h"
#include "coding/small_values.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/numbered_counts.h"

namespace leakbound {
namespace {

/// Every column of the problem but the survey weight, whose cells must stay numbers.
Columns codable_columns(const Problem& problem) {
  Columns columns = union_of({problem.secret, problem.useful, problem.target, problem.keep});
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

}  // namespace

Columns counted_columns(const Problem& problem) {
  return union_of({problem.secret, problem.useful, problem.target, problem.keep,
                   problem.survey_weight ? Columns{*problem.survey_weight} : Columns{}});
}

CodedProblem code_problem(const Counts& counts, const Problem& problem) {
  Coding coding = fit_columns(counts, problem.coding, codable_columns(problem));
  auto recoded = coding.empty() ? nullptr : std::make_unique<const Counts>(recode(counts, coding));
  const Counts& categories = recoded ? *recoded : counts;
  CodedProblem coded{std::move(recoded), categories, problem, std::move(coding)};
  coded.problem.coding = {};
  coded.remarks.notes = coded_secret_limits(coded.coding, problem.secret);
  append(coded.remarks.notes, describe_missing(counts, coded.coding));
  if (problem.loss.kind == LossKind::kDistance) {
    restate_orders(coded);
  }
  advise_bins(coded);
  return coded;
}

void add_table_remarks(const CodedProblem& coded, Design& design) {
  append(design.remarks.notes, coded.remarks.notes);
  append(design.remarks.warnings, coded.remarks.warnings);
  const SmallValues small = find_small_values(coded.counts, design.mechanism.spec());
  if (small.values > 0) {
    design.remarks.warnings.push_back(small.description);
  }
  spell_remarks(design);
}

}  // namespace leakbound
