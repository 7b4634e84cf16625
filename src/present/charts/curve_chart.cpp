#include "present/charts/curve_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/wording.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

std::string epsilon_label(const Criterion& criterion) {
  const CriterionAlias* alias = find_alias(criterion.name);
  return alias != nullptr ? fmt::format("{}, the bound of {}", alias->symbol, alias->name)
                          : "ε, the bound on " + name_with_unit(criterion.name);
}

std::string utility_label(const Problem& problem) {
  if (problem.utility == Utility::kAccuracy) {
    return problem.loss.kind == LossKind::kChanged ? "Expected share of cells that change"
                                                   : "Expected loss per row";
  }
  return problem.target.empty() ? "Information kept (bits)"
                                : fmt::format("Bits kept about {}", listed(problem.target));
}

std::string title_of(const Problem& problem) {
  const std::string useful = listed(problem.useful);
  const std::string subject =
      problem.utility == Utility::kAccuracy ? "The changes to " + useful
      : problem.target.empty()
          ? "What is kept of " + useful
          : fmt::format("What {} can still tell about {}", useful, listed(problem.target));
  return fmt::format("{} while protecting {}{}", subject, listed(problem.secret),
                     problem.keep.empty() ? "" : ", given " + listed(problem.keep));
}

std::string overlay_name(const CurveOverlay& overlay) {
  constexpr std::array kKinds = {"Method", "Lower bound", "Upper bound", "Approximation"};
  return fmt::format("{}: {}", kKinds.at(static_cast<std::size_t>(overlay.kind)), overlay.name);
}

// A paper's bound can be many times all that there is to keep, or below zero.
AxisSpan span_of_interest(const Curve& curve) {
  constexpr double kHeadroom = 1.15;
  double most = curve.raw_information_bits;
  for (const CurvePoint& point : curve.points) {
    most = std::max(most, point.result ? point.result->upper_bound_bits : 0);
  }
  return {0, kHeadroom * most};
}

void add_overlays(LineChart& chart, const Curve& curve, bool of_loss) {
  for (const CurveOverlay& overlay : curve.overlays) {
    if (std::ranges::any_of(overlay.bits, [](const auto& bits) { return bits.has_value(); })) {
      // An overlay is in bits, and so cannot share an axis with a loss.
      chart.series.push_back(
          {overlay_name(overlay) + (of_loss ? ", bits" : ""), overlay.bits, !of_loss});
    }
  }
}

}  // namespace

LineChart chart_of(const Curve& curve) {
  const Problem& problem = curve.problem;
  const bool of_loss = problem.utility == Utility::kAccuracy;
  LineChart chart{.title = title_of(problem),
                  .x_label = epsilon_label(problem.criterion),
                  .y_label = utility_label(problem)};
  Series found{.name = problem.method == "optimal" ? "Best found" : problem.method, .dots = true};
  Series limit{.name = of_loss ? "Lower bound" : "Upper bound"};
  bool all_optimal = true;
  for (const CurvePoint& point : curve.points) {
    chart.x.push_back(point.epsilon);
    std::optional<double>& achieved = found.y.emplace_back();
    std::optional<double>& possible = limit.y.emplace_back();
    if (point.result) {
      achieved = of_loss ? point.result->loss : point.result->information_bits;
      if (point.result->status == Status::kOptimal) {
        // It is its own bound, and rounding the two apart would show a gap.
        possible = achieved;
      } else {
        // To the digits that the table shows, so that it stays a bound there.
        possible = of_loss ? to_digits(point.result->loss_lower_bound.value_or(0), 4, Round::kDown)
                           : to_digits(point.result->upper_bound_bits, 4, Round::kUp);
        all_optimal = false;
      }
    }
    if (achieved && point.epsilon == curve.marked_epsilon) {
      chart.mark = {fmt::format("ε = {:g}", point.epsilon), point.epsilon, *achieved};
    }
  }
  if (all_optimal) {
    found.name = problem.method == "optimal" ? "Proven optimum" : found.name + " (proven optimal)";
    limit.drawn = false;
  } else {
    chart.band = {"Not ruled out", 0, 1};
  }
  chart.series = {found, limit};
  if (!of_loss) {
    chart.series.push_back({"Unprotected", std::vector<std::optional<double>>(
                                               chart.x.size(), curve.raw_information_bits)});
    chart.y_span = span_of_interest(curve);
  }
  add_overlays(chart, curve, of_loss);
  return chart;
}

}  // namespace leakbound
