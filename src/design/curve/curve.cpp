#include "leakbound/curve.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string_view>

#include "base/message.h"
#include "base/wording.h"
#include "design/curve/curve_limits.h"
#include "design/curve/overlays.h"
#include "design/curve/reach.h"
#include "design/curve/spacing.h"
#include "design/curve/sweep.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"
#include "solver/core/control.h"

namespace leakbound {
namespace {

// Under a time limit, a point may take this many even shares of the time left. The first points
// need the most, but the last should be reached.
constexpr double kMostTimeShares = 4;

void validate_epsilon(std::string_view what, double epsilon) {
  if (!std::isfinite(epsilon) || epsilon < 0) {
    throw InputError(fmt::format("{} is {}; it must be a finite number, 0 or more", what, epsilon));
  }
}

std::vector<double> epsilons_for(const Criterion& criterion, const CurveOptions& options,
                                 const Reach& reach) {
  std::vector<double> epsilons =
      options.epsilons.empty()
          ? spaced_epsilons(criterion, options.max_epsilon.value_or(reach.end), options.points)
          : options.epsilons;
  if (options.marked_epsilon) {
    epsilons.push_back(*options.marked_epsilon);
  }
  std::ranges::sort(epsilons);
  epsilons.erase(std::unique(epsilons.begin(), epsilons.end()), epsilons.end());
  return epsilons;
}

DesignOptions options_for_point(std::size_t point, std::size_t points, Control& whole) {
  DesignOptions options = part_of(whole);
  options.on_progress = [=, &whole](const Progress& at) {
    whole.report(fmt::format("point {} of {}: {}", point + 1, points, at.stage), at.spent);
  };
  options.on_progress({.stage = "searching"});
  return options;
}

// Notes what a reader could wrongly take a finished curve to promise.
void add_caveats(Curve& curve) {
  const Problem& problem = curve.problem;
  std::vector<Message>& notes = curve.remarks.notes;
  const auto is_none = [](const CurvePoint& point) { return !point.result; };
  const auto none = std::find_if(curve.points.rbegin(), curve.points.rend(), is_none);
  if (none != curve.points.rend()) {
    notes.insert(notes.begin(),
                 message("no-mechanism-at-point", "At epsilon {} there is no mechanism: {}",
                         none->epsilon, none->reason_as_data));
  }
  if (problem.method == "optimal" && std::ranges::any_of(curve.points, [](const CurvePoint& point) {
        return point.result && point.result->status != Status::kOptimal;
      })) {
    notes.push_back(message(
        "point-only-feasible",
        "Where a point is only feasible, a design of its own searches for longer: it usually keeps "
        "a little more, but may keep less. For this very mechanism, add {} and {}.",
        option("epsilon"), option("save-mechanism")));
  }
  if (!traits_of(problem.criterion).bounds_each_output) {
    notes.push_back(message("bound-is-an-average",
                            "{} does not bound what one output reveals, so the chances are only "
                            "those of the mechanisms found.",
                            problem.criterion.name));
  }
  if (problem.access == Access::kObserved) {
    notes.push_back(message("reads-the-secret",
                            "These mechanisms read the secret, so someone who already knows a "
                            "person's true values learns more from them than the bound says."));
  }
  if (problem.confidence || problem.survey_weight) {
    notes.push_back(message("chances-are-of-rows",
                            "The chances are those of the rows. In the population they can move "
                            "further, up to the bound."));
  }
  if (!problem.keep.empty()) {
    notes.push_back(message("kept-columns-unbounded",
                            "Each bound is on what a released value adds to {}. What the kept "
                            "columns reveal by themselves is not bounded.",
                            listed(problem.keep)));
  }
  notes.push_back(message("one-release-only",
                          "Each bound is for {} and one released row. Release at one epsilon only.",
                          problem.confidence ? "the population" : "this table"));
  notes.push_back(message(
      "keep-curve-private",
      "Keep the chances and lifts private: as epsilon grows they become the extremes of P(S|y)."));
}

}  // namespace

void validate(const CurveOptions& options) {
  if (options.points < 2 || options.points > kMostCurvePoints) {
    throw InputError(fmt::format("the number of points is {}; it must be from 2 to {}",
                                 options.points, kMostCurvePoints));
  }
  if (options.epsilons.size() > kMostCurvePoints) {
    throw InputError(fmt::format("{} epsilons are given; the limit is {}", options.epsilons.size(),
                                 kMostCurvePoints));
  }
  if (options.max_epsilon && !options.epsilons.empty()) {
    throw InputError("a curve takes either its epsilons or its upper end, not both");
  }
  validate_epsilon("the upper end", options.max_epsilon.value_or(0));
  validate_epsilon("the marked epsilon", options.marked_epsilon.value_or(0));
  for (const double epsilon : options.epsilons) {
    validate_epsilon("an epsilon", epsilon);
  }
}

Curve curve(const Counts& counts, const Problem& problem, const CurveOptions& options,
            const DesignOptions& search) {
  validate(problem);
  validate(options);
  validate(search);
  const auto start = std::chrono::steady_clock::now();
  Control control(search);
  const CodedProblem coded = code_problem(counts, problem);
  Sweep sweep(coded, options.keep_mechanisms);
  const Reach reach = reach_of(coded.counts, coded.problem);
  Curve result{.problem = problem,
               .raw_information_bits = reach.raw_information_bits,
               .raw_epsilon = reach.raw_epsilon,
               .marked_epsilon = options.marked_epsilon};
  Overlays overlays(coded, options);
  const std::vector<double> epsilons = epsilons_for(problem.criterion, options, reach);
  // The first point is solved even after a request to stop, so that there is an answer.
  for (std::size_t k = 0; k < epsilons.size() && (k == 0 || !control.should_stop()); ++k) {
    DesignOptions own = options_for_point(k, epsilons.size(), control);
    if (search.time_limit_seconds) {
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
      own.time_limit_seconds = (*search.time_limit_seconds - spent.count()) * kMostTimeShares /
                               static_cast<double>(epsilons.size() - k);
    }
    Control searching(own);
    sweep.advance(epsilons[k], searching);
    result.cut_short = result.cut_short || searching.was_stopped();
    Control overlaying(options_for_point(k, epsilons.size(), control));
    overlays.follow(sweep, epsilons[k], overlaying);
  }
  result.cut_short = result.cut_short || control.was_stopped();
  sweep.finish(result);
  overlays.finish(result);
  if (result.cut_short) {
    result.remarks.notes.push_back(
        message("search-cut-short",
                "The search was cut short, and reached {} of {} points. Each is certified all the "
                "same, but one that is not optimal may keep much less than it could.",
                result.points.size(), epsilons.size()));
  }
  add_caveats(result);
  spell_remarks(result);
  return result;
}

}  // namespace leakbound
