#include "learning/learner.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "base/wording.h"
#include "certify/unprotected.h"
#include "design/core/empty_bounds.h"
#include "design/curve/epsilons.h"
#include "design/designer.h"
#include "leakbound/error.h"
#include "learning/cells.h"
#include "learning/learned_remarks.h"
#include "learning/scores.h"
#include "model/columns.h"
#include "model/conflicts.h"
#include "store/encoder_json.h"

namespace leakbound {
namespace {

constexpr double kDefaultLearnedConfidence = 0.95;
/// At an effort of 1: the trees of one forest, and of all the scores' first forests together.
constexpr double kTreesOfForest = 120;
constexpr double kTreesOfAllScores = 600;
constexpr std::size_t kMostHiddenCells = 160;
/// With observed access a cell needs to tell only the target, and there is an input for each
/// secret.
constexpr std::size_t kMostObservedInputs = 160;
constexpr std::size_t kFewestObservedCells = 16;

void refuse_beside_learning(bool is_given, const MessagePart& given, const char* reason) {
  if (is_given) {
    throw InputError(message("options-conflict", "{} cannot be combined with {}: {}", given,
                             option("learn"), reason));
  }
}

void validate_learned_roles(const Problem& problem, const LearnOptions& options) {
  if (problem.target.size() != 1) {
    throw InputError(message("option-required",
                             "{} needs one {}, the column that is to stay predictable",
                             option("learn"), option("target")));
  }
  if (has_column(problem.useful, problem.target.front())) {
    throw InputError(message("options-conflict",
                             "the target {} is among the useful columns, so the release would "
                             "predict it from itself; take it out of {}",
                             in_quotes(problem.target.front()), option("useful")));
  }
  if (options.id && has_column(counted_columns(problem), *options.id)) {
    throw InputError(message("id-has-a-role",
                             "the id column {} has another role; {} must name a column that does "
                             "nothing but tell people apart",
                             in_quotes(*options.id), option("id")));
  }
  if (problem.useful.size() > std::numeric_limits<std::uint16_t>::max()) {
    throw InputError("a learned mechanism reads at most 65,535 columns");
  }
  for (const std::string& name : problem.useful) {
    refuse_beside_learning(
        problem.coding.bins.contains(name) || problem.coding.pool_below.contains(name),
        option(problem.coding.bins.contains(name) ? "bins" : "pool-below"),
        "the trees take the useful columns as they are");
  }
}

std::vector<std::uint32_t> codes_at(const Codes& codes, std::span<const std::uint32_t> rows) {
  std::vector<std::uint32_t> some(rows.size());
  std::ranges::transform(rows, some.begin(), [&](std::uint32_t row) { return codes[row]; });
  return some;
}

/// For the rows to design on.
std::vector<Labels> labels_of_target(const SplitTable& table) {
  if (table.amounts.empty()) {
    return labels_of_classes(codes_at(table.target.codes, table.design_rows));
  }
  return {
      labels_of_amounts(pick(table.amounts, {table.design_rows.begin(), table.design_rows.end()}))};
}

/// Moves the counts of a table with hidden access towards what the trees expect of each cell's
/// rows. That has less noise for the kernel to fit, and the counts that remain correct the trees'
/// bias.
void lean_on_trees(const CrossFit& fit, std::span<const Labels> labels, std::size_t target_labels,
                   std::span<const std::uint8_t> cells, CellTable& table) {
  constexpr double kShareFromTrees = 0.6;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const Labels& own = labels[label];
    const auto rows_of = [&](std::size_t cell, std::size_t value) -> double& {
      return label < target_labels ? table.by_class[cell][value] : table.by_cohort[value][cell];
    };
    for (std::size_t row = 0; own.is_chance && row < cells.size(); ++row) {
      const double more = kShareFromTrees * (fit.predicted(label, row) - own.values[row]);
      rows_of(cells[row], own.of_class) += more;
      if (own.other_class) {
        rows_of(cells[row], *own.other_class) -= more;
      }
    }
  }
}

std::vector<std::size_t> secrets_of_cohorts(const SplitTable& table) {
  std::vector<std::size_t> secrets(table.cohorts.cells.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    secrets[table.cohorts.codes[row]] = table.secrets.codes[row];
  }
  return secrets;
}

double entropy_bits_of(const Counts& counts) {
  double nats = 0;
  for (const auto& [cells, weight] : counts) {
    nats += entropy_term(weight.to_double() / counts.total().to_double());
  }
  return nats / kNatsPerBit;
}

}  // namespace

Problem settled_for_learning(Problem problem, const LearnOptions& options) {
  validate_named_criterion(problem.criterion);
  refuse_conflicts(problem, Way::kLearned);
  validate_learned_roles(problem, options);
  if (const std::size_t most = options.max_outputs.value_or(1);
      most == 0 || most > kMostLearnedOutputs) {
    throw InputError(message("bad-value", "{} is {}; with {} it must be from 1 to {}",
                             option("max-outputs"), most, option("learn"), kMostLearnedOutputs));
  }
  if (!has_trait(canonical(problem.criterion).name, &CriterionTraits::takes_confidence)) {
    throw InputError(message("options-conflict", "{} has no held-out test for {}; choose one of {}",
                             option("learn"), in_quotes(problem.criterion.name),
                             listed(criteria_with(&CriterionTraits::takes_confidence))));
  }
  problem.confidence = problem.confidence.value_or(kDefaultLearnedConfidence);
  validate(problem, Way::kLearned);
  problem.criterion = canonical(problem.criterion);
  return problem;
}

Learner::Learner(const Table& table, Problem problem, const LearnOptions& options, Control& control)
    : problem_(std::move(problem)),
      most_outputs_(options.max_outputs.value_or(kMostLearnedOutputs)),
      control_(control) {
  refuse_beside_learning(table.weight.has_value(), option("weight"),
                         "some people are held out, so the table needs a row for each");
  control.report("reading the table", 0);
  table_ = split_table(table, problem_, options.id);
  Features features;
  for (const HeldColumn& column : table_.useful) {
    control.report("coding the columns", static_cast<double>(features.codes.size()) /
                                             static_cast<double>(table_.useful.size()));
    features.add(some_rows_of(column, table_.design_rows), problem_.coding);
  }
  const bool is_observed = problem_.access == Access::kObserved;
  std::vector<Labels> labels = labels_of_target(table_);
  const std::size_t target_labels = labels.size();
  if (!is_observed) {
    std::ranges::move(labels_of_classes(codes_at(table_.cohorts.codes, table_.design_rows)),
                      std::back_inserter(labels));
  }
  const double trees =
      control.effort() *
      std::min(kTreesOfForest, kTreesOfAllScores / static_cast<double>(labels.size() + 1));
  CrossFit fit = cross_fit(
      features, labels, table_.folds,
      static_cast<std::size_t>(std::clamp<double>(trees, 1, Forest::kMostTrees)), control);

  const std::size_t secrets = table_.secrets.cells.size();
  encoder_ = {
      std::move(features.columns), labels.size(), std::move(fit.forests),
      cut_cells(fit, is_observed ? std::max(kMostObservedInputs / secrets, kFewestObservedCells)
                                 : kMostHiddenCells)};
  cell_column_ = cell_column_of(encoder_);
  design_ = CellTable(encoder_.cells(), secrets_of_cohorts(table_), table_.target.values->size(),
                      is_observed);
  unbiased_cells_.resize(table_.rows);
  for (std::size_t place = 0; place < table_.design_rows.size(); ++place) {
    const std::uint32_t row = table_.design_rows[place];
    unbiased_cells_[row] =
        encoder_.cell_of([&](std::size_t score) { return fit.scores[score][place]; });
    design_.add_row(unbiased_cells_[row], table_.cohorts.codes[row], table_.target.codes[row]);
  }
  if (!is_observed) {
    lean_on_trees(fit, labels, target_labels,
                  pick(unbiased_cells_, {table_.design_rows.begin(), table_.design_rows.end()}),
                  design_);
  }
  // The design must not depend even on which classes the held-out rows have.
  design_.drop_empty_classes();
}

TestedBound Learner::bound_for(const Criterion& criterion) const {
  TestedBound bound{criterion, problem_.confidence.value(),
                    std::vector<std::uint64_t>(design_.cohorts()),
                    number_strata(table_.cohorts.cells, problem_.given.size())};
  for (const std::uint32_t row : table_.held_out_rows) {
    ++bound.sizes[table_.cohorts.codes[row]];
  }
  return bound;
}

MechanismSpec Learner::spec_of(const Matrix& kernel) const {
  MechanismSpec spec{
      .secret = problem_.secret,
      .useful = {cell_column_},
      .target = problem_.target,
      .criterion = problem_.criterion,
      .reads = union_of({{cell_column_}, design_.is_observed ? problem_.secret : Columns()}),
      .columns = {"group"},
      .outputs = {},
      .kernel = {},
      .coding = table_.coding,
      .method = "learned",
      .given = problem_.given};
  for (std::size_t output = 1; output <= kernel.front().size(); ++output) {
    spec.outputs.push_back({std::to_string(output)});
  }
  for (std::size_t cell = 0; cell < design_.cells; ++cell) {
    for (std::size_t secret = 0; secret < (design_.is_observed ? design_.secrets : 1); ++secret) {
      KernelRow& row = spec.kernel.emplace_back(KernelRow{{cell_label(cell)}, {}, {}});
      if (design_.is_observed) {
        std::ranges::copy(table_.secrets.cells[secret], std::back_inserter(row.input));
      }
      for (std::uint32_t output = 0; output < spec.outputs.size(); ++output) {
        if (const double chance = kernel[spec.kernel.size() - 1][output]; chance > 0) {
          row.outputs.push_back(output);
          row.weights.push_back(static_cast<std::uint64_t>(chance * kKernelDenominator));
        }
      }
    }
  }
  return spec;
}

Counts Learner::count_cells(std::span<const std::uint32_t> rows,
                            std::span<const std::uint8_t> cells) const {
  std::map<std::array<std::uint32_t, 3>, std::uint64_t> numbered;
  for (const std::uint32_t row : rows) {
    ++numbered[{table_.cohorts.codes[row], cells[row], table_.target.codes[row]}];
  }
  const Columns all = union_of({problem_.given, problem_.secret, {cell_column_}, problem_.target});
  Counts counts(all);
  for (const auto& [numbers, size] : numbered) {
    Cells tuple = table_.cohorts.cells[numbers[0]];
    tuple.push_back(cell_label(numbers[1]));
    tuple.emplace_back((*table_.target.values)[numbers[2]]);
    // The target may be one of the given columns.
    tuple.resize(all.size());
    counts.add(tuple, Weight(size));
  }
  return counts;
}

Design Learner::certify() const {
  const TestedBound bound = bound_for(problem_.criterion);
  const Ladder ladder = best_ladder(design_, bound, most_outputs_, control_);

  // The ladder is fixed, and only now do the held-out rows get their cells.
  control_.report("testing on the held-out rows", 0);
  CodeColumns codes;
  for (const FeatureColumn& column : encoder_.columns) {
    codes.push_back(codes_of(column, table_.useful[codes.size()]));
  }
  const std::vector<std::uint8_t> cells = cells_of(encoder_, codes);
  Matrix held_out(design_.cohorts(), std::vector<double>(design_.cells));
  for (const std::uint32_t row : table_.held_out_rows) {
    ++held_out[table_.cohorts.codes[row]][cells[row]];
  }
  const std::size_t rung = climb(ladder, design_, bound.test(), held_out);

  std::vector<std::uint8_t> unbiased = cells;
  for (const std::uint32_t row : table_.design_rows) {
    unbiased[row] = unbiased_cells_[row];
  }
  const ScoredGroups groups = score_groups(table_, design_, unbiased, ladder.rungs[rung]);
  MechanismSpec spec = spec_of(groups.kernel);
  spec.columns = groups.columns;
  spec.outputs = groups.outputs;
  spec.confidence = problem_.confidence;
  std::vector<std::uint32_t> every_row(table_.rows);
  std::iota(every_row.begin(), every_row.end(), 0);
  const Counts whole = count_cells(every_row, cells);
  spec.learned = {std::make_shared<const detail::Learned>(detail::Learned{
      encoder_, cell_column_, whole.select(union_of({spec.secret, spec.useful, spec.given})),
      std::move(unbiased)})};

  const Counts tested = count_cells(table_.held_out_rows, cells);
  Design design{.mechanism = Mechanism::certify(tested, std::move(spec)),
                .upper_bound_bits = entropy_bits_of(tested.select(problem_.target)),
                .bound_source = "all that there is to know of the target",
                .cut_short = control_.was_stopped()};
  const bool is_mostly_noise =
      rung < ladder.blends && (rung == 0 || 2 * design_.bits_kept(ladder.rungs[rung]) <
                                                design_.bits_kept(ladder.rungs[ladder.blends]));
  add_learned_remarks({table_, bound, groups, is_mostly_noise, design_.cells, most_outputs_},
                      design);
  append(design.remarks.warnings, warn_of_empty_bounds(whole, design.mechanism.spec()));
  spell_remarks(design);
  return design;
}

Curve Learner::estimate_curve(const CurveOptions& options) const {
  const Counts counts = count_cells(table_.design_rows, unbiased_cells_);
  const MechanismSpec constant = spec_of(Matrix(design_.inputs(), {1.0}));
  Curve curve{.problem = problem_,
              .raw_information_bits = audit(counts, constant).raw_information_bits,
              .marked_epsilon = options.marked_epsilon,
              .is_estimate = true};
  curve.problem.method = constant.method;
  std::vector<double> epsilons = options.epsilons;
  if (epsilons.empty()) {
    const double raw =
        inspect_unprotected(counts, constant).disclosure.leakage.at(problem_.criterion.name);
    epsilons = spaced_epsilons(problem_.criterion,
                               options.max_epsilon.value_or(tidied_up(std::clamp(raw, 0.1, 1.0))),
                               options.points);
  }
  if (options.marked_epsilon) {
    epsilons.push_back(*options.marked_epsilon);
  }
  const std::set<double> in_order(epsilons.begin(), epsilons.end());
  curve.points.resize(in_order.size());
  std::ranges::transform(in_order, curve.points.begin(),
                         [](double epsilon) { return CurvePoint{epsilon}; });
  std::atomic<std::size_t> done = 0;
  parallel_for(curve.points.size(), thread_count(control_.threads()), [&](std::size_t number) {
    CurvePoint& point = curve.points[number];
    Control silent({.should_stop = [&] { return control_.should_stop(); }});
    const Ladder ladder = best_ladder(
        design_, bound_for(at_epsilon(problem_.criterion, point.epsilon)), most_outputs_, silent);
    const Audit found = audit(counts, spec_of(ladder.rungs[ladder.typical]));
    point.result = {.information_bits = ladder.expected_bits,
                    .upper_bound_bits = entropy_bits_of(counts.select(problem_.target)),
                    .outputs = found.outputs,
                    .disclosure = found.disclosure};
    control_.report("estimating the curve",
                    static_cast<double>(++done) / static_cast<double>(curve.points.size()));
  });
  curve.cut_short = control_.was_stopped();
  curve.remarks.notes.push_back(
      message("curve-is-estimate",
              "This curve is an estimate, and none of its points is certified. It comes from the "
              "{} to design on, with the test simulated. "
              "The {} are tested once, by {} at the epsilon that you choose.",
              counted(table_.design_rows.size(), "row"),
              counted(table_.held_out_rows.size(), "held-out row"), command("design")));
  spell_remarks(curve);
  return curve;
}

Design learn(const Table& table, const Problem& problem, const LearnOptions& options,
             const DesignOptions& search) {
  const Problem settled = settled_for_learning(problem, options);
  validate(search);
  Control control(search);
  return Learner(table, settled, options, control).certify();
}

}  // namespace leakbound
