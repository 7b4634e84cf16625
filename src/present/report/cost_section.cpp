// The curve with this mechanism on it, and its gap to the best possible.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "base/message.h"
#include "base/wording.h"
#include "design/core/shifted_values.h"
#include "design/curve/epsilons.h"
#include "leakbound/curve.h"
#include "leakbound/error.h"
#include "present/charts/result_charts.h"
#include "present/report/blocks.h"
#include "present/report/forms.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {
namespace {

using markup::Markup;

/// The sketch gets this share of a design's effort at each point.
constexpr double kEffort = 0.1;

std::size_t default_points(const Review& review) {
  const std::size_t size = review.counts.size();
  if (size > 50'000) {
    return 0;
  }
  return size > 1000 ? 8 : 14;
}

/// The problem whose optimum this mechanism is measured against. The mechanism is one of its
/// candidates, so the problem's bound is a bound on it.
Problem problem_of(const ReportSubject& subject, const Review& review) {
  const MechanismSpec& spec = review.spec;
  if (subject.problem) {
    Problem problem = *subject.problem;
    const std::optional<std::size_t> cap = problem.criterion.max_outputs;
    problem.criterion = spec.criterion;
    problem.criterion.max_outputs = spec.keep.empty() ? spec.criterion.max_outputs : cap;
    problem.method = "optimal";
    problem.reverse_channel = {};
    return problem;
  }
  const bool by_accuracy = review.claim.releases_values && spec.target.empty() &&
                           spec.priority.empty() && spec.method == "optimal";
  return {.secret = spec.secret,
          .useful = spec.useful,
          .criterion = spec.criterion,
          .access = review.claim.reads_secret ? Access::kObserved : Access::kHidden,
          .utility = by_accuracy ? Utility::kAccuracy : Utility::kInformation,
          .target = spec.target,
          .keep = spec.keep,
          .survey_weight = spec.survey_weight,
          .confidence = spec.confidence,
          .priority = spec.priority,
          .given = spec.given,
          .separately = spec.separately,
          .after = spec.after};
}

/// Bits kept, or a loss, and the best that any mechanism could do.
struct Standing {
  bool is_loss = false;
  double achieved = 0;
  std::optional<double> limit{};

  [[nodiscard]] double better(double a, double b) const {
    return is_loss ? std::min(a, b) : std::max(a, b);
  }
  void tighten(double other) {
    // No limit is worse than what was achieved, but for rounding.
    const double valid = better(other, achieved);
    limit = limit && better(*limit, valid) == valid ? *limit : valid;
  }
  [[nodiscard]] bool is_optimal() const {
    return limit && std::abs(*limit - achieved) <= kOptimalGap;
  }
};

/// The sketch is quick, so the mechanism and its own design may know better. The mechanism meets
/// every larger bound too, and its limit holds at every smaller one.
void share_knowledge(Curve& curve, Standing& own) {
  const double epsilon = curve.marked_epsilon.value_or(0);
  for (CurvePoint& point : curve.points) {
    if (!point.result) {
      continue;
    }
    CurveResult& result = *point.result;
    double& achieved = own.is_loss ? result.loss.value() : result.information_bits;
    double& limit = own.is_loss ? result.loss_lower_bound.value() : result.upper_bound_bits;
    Standing there{own.is_loss, achieved};
    if (point.epsilon >= epsilon) {
      there.achieved = own.better(achieved, own.achieved);
      own.tighten(limit);
    }
    there.tighten(limit);
    if (point.epsilon <= epsilon && own.limit) {
      there.tighten(*own.limit);
    }
    achieved = there.achieved;
    limit = *there.limit;
    result.status = there.is_optimal() ? Status::kOptimal : result.status;
  }
}

/// Far enough to show what a looser bound would buy, but not so far that the mark is lost at zero.
CurveOptions range_around(const Review& review, const Problem& problem, std::size_t points) {
  const double epsilon = problem.criterion.epsilon;
  const double end = reach_of(review.counts, problem).end;
  CurveOptions options{.points = points, .marked_epsilon = epsilon};
  if (const double near = std::max(10 * epsilon, end / 5); near < end) {
    options.max_epsilon = to_digits(near, 1, Round::kNearest);
  }
  return options;
}

Markup curve_figure(const ReportSubject& subject, const Review& review, const Problem& problem,
                    const ReportOptions& options, Standing& own) {
  const std::size_t points = options.curve_points.value_or(default_points(review));
  if (points == 0) {
    return note(options.curve_points
                    ? "No curve was asked for."
                    : spell(compose("A problem this large gets no curve unless {} asks for one.",
                                    option("curve-points"))));
  }
  DesignOptions search = options.search;
  search.effort *= kEffort;
  try {
    // A problem that was given codes the cells itself.
    Curve found = curve(subject.problem ? review.given : review.counts, problem,
                        range_around(review, problem, points), search);
    share_knowledge(found, own);
    LineChart chart = chart_of(found);
    chart.mark = {subject.release ? "This release" : "This mechanism", problem.criterion.epsilon,
                  own.achieved};
    if (chart.band) {
      chart.title += ": a sketch";
    }
    Markup figure = html_figure(chart);
    if (found.cut_short) {
      figure += note(fmt::format("The search for the curve was cut short, and reached {}.",
                                 counted(found.points.size(), "point")));
    }
    if (chart.band) {
      figure += note(
          "This curve is a sketch, from a quick search. At each dot the best possible lies "
          "somewhere in the shaded band, so a flat stretch does not show that a looser bound buys "
          "nothing. leakbound curve searches harder.");
    }
    return figure;
  } catch (const InputError& error) {
    return note(fmt::format("There is no curve, because {}.", error.what()));
  }
}

std::string achievement(const Review& review, const Problem& problem, const Standing& own) {
  const Audit& audit = review.audit;
  if (own.is_loss) {
    return fmt::format(
        "{} of rows are expected to stay unchanged. The expected {} is {}.",
        percent(audit.unchanged.value_or(0)),
        problem.loss.kind == LossKind::kChanged ? "share of cells that change" : "loss per row",
        figure(own.achieved));
  }
  return fmt::format("It keeps {} bits of information about {}, where the unprotected row has {}.",
                     figure(audit.information_bits),
                     named(problem.target.empty() ? problem.useful : problem.target),
                     figure(audit.raw_information_bits));
}

bool is_proven(const ReportSubject& subject, const Standing& own) {
  return own.is_optimal() || (subject.design && subject.design->status == Status::kOptimal);
}

std::string gap(const ReportSubject& subject, const Standing& own) {
  if (is_proven(subject, own)) {
    return sentence(std::string(kProvenOptimal));
  }
  if (!own.limit) {
    return "Without a curve, its gap to the best possible is not known.";
  }
  return sentence(own.is_loss ? describe_loss_gap(own.achieved, *own.limit)
                              : describe_information_gap(own.achieved, *own.limit));
}

Markup caveats(const ReportSubject& subject, const Review& review, const Problem& problem,
               bool has_gap) {
  Markup notes;
  if (!subject.problem && review.claim.releases_values) {
    notes += note(fmt::format(
        "A mechanism file does not record what its design aimed at. This one is measured by {}. If "
        "it was made for other ends, such as a table of costs, distances or unchanged totals, then "
        "its gap here may be their price.",
        problem.utility == Utility::kAccuracy ? "the share of cells that it changes"
                                              : "its information, against mechanisms of any kind"));
  }
  if (!subject.problem && !problem.keep.empty() && problem.criterion.max_outputs) {
    notes += note(
        "The file records only the total cap on outputs, so the curve allows that many "
        "beside each kept value.");
  }
  if (has_gap && (problem.confidence || problem.survey_weight)) {
    notes += note(
        "The limit is that of the rows alone. The gap may be the price of covering the "
        "population too, or a search that fell short, or a limit that is loose.");
  }
  return notes;
}

Markup shifted_values(const Review& review, const Problem& problem) {
  const auto warning = problem.utility == Utility::kAccuracy && !problem.keep_distribution
                           ? warn_of_shifted_values(review.counts, review.spec)
                           : std::nullopt;
  return warning ? paragraph(sentence(spell(*warning))) : Markup();
}

}  // namespace

Markup cost_section(const ReportSubject& subject, const Review& review, const Flows& flows,
                    const ReportOptions& options) {
  const Problem problem = problem_of(subject, review);
  Standing own{problem.utility == Utility::kAccuracy, review.audit.information_bits};
  if (own.is_loss) {
    own.achieved = subject.design ? subject.design->loss.value_or(0) : changed_share(flows);
  }
  if (!review.audit.holds || review.claim.verdict == Verdict::kUncertified) {
    return section("cost", "What it costs",
                   paragraph(achievement(review, problem, own)) +
                       note("It has no place on a curve, and no gap to the best possible, since it "
                            "does not meet its bound here."));
  }
  if (subject.design) {
    own.tighten(subject.design->loss_lower_bound.value_or(subject.design->upper_bound_bits));
  }
  const Markup figure = curve_figure(subject, review, problem, options, own);
  return section("cost", "What it costs",
                 paragraph(achievement(review, problem, own) + " " + gap(subject, own)) +
                     shifted_values(review, problem) + figure +
                     caveats(subject, review, problem, own.limit && !is_proven(subject, own)));
}

}  // namespace leakbound::reporting
