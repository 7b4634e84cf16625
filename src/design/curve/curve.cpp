#include "leakbound/curve.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string_view>

#include "base/message.h"
#include "design/curve/caveats.h"
#include "design/curve/curve_limits.h"
#include "design/curve/overlays.h"
#include "design/curve/reach.h"
#include "design/curve/spacing.h"
#include "design/curve/sweep.h"
#include "leakbound/error.h"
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
