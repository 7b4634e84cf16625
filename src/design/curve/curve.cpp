#include "leakbound/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/message.h"
#include "base/wording.h"
#include "design/curve/epsilons.h"
#include "design/curve/sweep.h"
#include "leakbound/bounds.h"
#include "leakbound/error.h"
#include "methods/core/construction.h"
#include "methods/methods.h"
#include "model/conflicts.h"
#include "model/criterion_traits.h"
#include "solver/core/control.h"

namespace leakbound {
namespace {

/// Follows a sweep with the published methods and the papers' bounds.
class Overlays {
 public:
  Overlays(const CodedProblem& coded, const CurveOptions& options);

  /// Adds an entry for the sweep's last point, and offers it each method's mechanism.
  void follow(Sweep& sweep, double epsilon, Control& control);

  /// Leaves out the bounds that are about other problems.
  void finish(Curve& curve);

 private:
  void follow_methods(Sweep& sweep, Problem problem, Control& control);
  void follow_bounds(const Problem& problem, Control& control);

  const CodedProblem& coded_;
  bool wants_bounds_;
  std::vector<CurveOverlay> methods_;
  /// One for each of paper_bounds().
  std::vector<CurveOverlay> bounds_;
};

constexpr const char* kCutShort = "the search was cut short";

void add_gap(CurveOverlay& overlay, const Message& reason) {
  overlay.bits.emplace_back();
  if (overlay.reason.empty()) {
    overlay.reason = spell(reason);
    overlay.reason_as_data = reason;
  }
}

std::optional<OverlayKind> kind_of(const PaperBound& row) {
  if (!row.about_optimum || (row.unit != "bits" && row.unit != "nats")) {
    return std::nullopt;
  }
  switch (row.kind) {
    case BoundKind::kLower:
      return OverlayKind::kLowerBound;
    case BoundKind::kUpper:
      return OverlayKind::kUpperBound;
    case BoundKind::kApproximation:
      return OverlayKind::kApproximation;
    default:
      return std::nullopt;
  }
}

Overlays::Overlays(const CodedProblem& coded, const CurveOptions& options)
    : coded_(coded), wants_bounds_(options.bounds) {
  for (const std::string& name : published_methods()) {
    if (options.methods && name != coded.problem.method) {
      methods_.push_back({.name = name});
    }
  }
}

void Overlays::follow(Sweep& sweep, double epsilon, Control& control) {
  Problem problem = coded_.problem;
  problem.criterion = at_epsilon(problem.criterion, epsilon);
  follow_methods(sweep, problem, control);
  if (wants_bounds_) {
    follow_bounds(problem, control);
  }
}

void Overlays::follow_methods(Sweep& sweep, Problem problem, Control& control) {
  for (CurveOverlay& overlay : methods_) {
    problem.method = overlay.name;
    try {
      validate_method(problem);
      refuse_conflicts(problem, Way::kKernel);
      const auto design =
          control.should_stop() ? std::nullopt : std::optional(sweep.design_of(problem, control));
      // What a method has reached when it is stopped is not what it achieves.
      if (!design || design->cut_short) {
        add_gap(overlay, kCutShort);
      } else if (!sweep.offer(*design)) {
        add_gap(overlay, "its mechanism meets only a weaker bound, with more outputs");
      } else {
        overlay.bits.emplace_back(design->mechanism.certificate().information_bits);
      }
    } catch (const InputError& error) {
      add_gap(overlay, unmet_need(error, overlay.name));
    }
  }
}

void Overlays::follow_bounds(const Problem& problem, Control& control) {
  const std::vector<PaperBound> rows = control.should_stop()
                                           ? std::vector<PaperBound>{}
                                           : paper_bounds(coded_.counts, problem, part_of(control));
  bounds_.resize(std::max(bounds_.size(), rows.size()));
  for (std::size_t k = 0; k < bounds_.size(); ++k) {
    CurveOverlay& overlay = bounds_[k];
    if (control.was_stopped()) {
      add_gap(overlay, kCutShort);
    } else if (const auto kind = kind_of(rows[k]); kind && rows[k].value) {
      overlay.name = rows[k].name;
      overlay.kind = *kind;
      overlay.bits.emplace_back(*rows[k].value / (rows[k].unit == "nats" ? kNatsPerBit : 1));
    } else if (rows[k].value) {
      // Such as a bound on zero leakage, which was about the first point alone.
      overlay.name.clear();
      add_gap(overlay, "it is about another problem");
    } else {
      add_gap(overlay, rows[k].reason);
    }
  }
}

void Overlays::finish(Curve& curve) {
  std::erase_if(bounds_, [](const CurveOverlay& overlay) { return overlay.name.empty(); });
  if (wants_bounds_ && bounds_.empty() && !curve.cut_short) {
    curve.remarks.notes.push_back(
        message("no-bounds-apply", "None of the papers' bounds is about this problem's optimum."));
  }
  curve.overlays = std::move(methods_);
  curve.overlays.insert(curve.overlays.end(), bounds_.begin(), bounds_.end());
}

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
