#include "present/charts/result_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>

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

using markup::element;

// A column's name as a reader would write it, without its unit.
std::string axis_label(std::string name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 18> kSpellings{{
      {"_bits", ""},
      {"_nats", ""},
      {"useful_entropy", "H(Y), all there is to keep"},
      {"max_sibson", "maximum sibson"},
      {"_alpha_", ", α = "},
      {"inf", "∞"},
      {"sibson", "Sibson"},
      {"epsilon", "ε"},
      {"theta", "θ"},
      {"mmse", "MMSE"},
      {"nmil", "NMIL, the share of the information that merging loses"},
      {"u1", "upper bound U1"},
      {"u2", "upper bound U2"},
      {"h0", "optimum h0, equal to upper bound U2"},
      {"singular_vector", "singular vector, optimal in its range"},
      {"perfect_privacy_", "perfect privacy: "},
      {"best_found", "best mechanism found"},
      {"_observed", ", observed access"},
  }};
  for (const auto& [written, shown] : kSpellings) {
    if (const std::size_t at = name.find(written); at != std::string::npos) {
      name.replace(at, written.size(), shown);
    }
  }
  std::ranges::replace(name, '_', ' ');
  name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

std::string unit_of(const std::string& column) {
  return column.ends_with("_bits") ? "bits" : column.ends_with("_nats") ? "nats" : "";
}

struct Paper {
  /// How the names of its figures begin.
  std::string_view prefix;
  std::string_view short_title;
  std::string_view title;
};

const Paper& paper_of(const Figure& figure) {
  static constexpr std::array kPapers{
      Paper{"chi2-disclosure", "χ²-Private Data Disclosure",
            "A Design Framework for Strongly χ²-Private Data Disclosure"},
      Paper{"tradeoff", "Privacy-Utility Trade-off",
            "On the Privacy-Utility Trade-off With and Without Direct Access to the Private Data"},
      Paper{"alpha-watchdog", "Privacy Watchdog",
            "α-Information-theoretic Privacy Watchdog and Optimal Privatization Scheme"}};
  return kPapers.at(static_cast<std::size_t>(
      std::ranges::find_if(
          kPapers, [&](const Paper& paper) { return figure.name.starts_with(paper.prefix); }) -
      kPapers.begin()));
}

Series series_of(const Figure& figure, const std::string& column) {
  const auto place =
      static_cast<std::size_t>(std::ranges::find(figure.columns, column) - figure.columns.begin());
  Series series{.name = axis_label(column), .is_reference = column == "useful_entropy_bits"};
  for (const auto& row : figure.rows) {
    series.y.push_back(row.at(place));
  }
  return series;
}

LineChart chart_of_columns(const Figure& figure, const std::vector<std::string>& columns) {
  const std::string unit = unit_of(columns.back());
  LineChart chart{.title = "",
                  .x_label = axis_label(figure.columns[0]),
                  .y_label = unit.empty() ? "Error" : "Information (" + unit + ")"};
  for (const auto& row : figure.rows) {
    chart.x.push_back(row[0].value_or(0));
  }
  for (const std::string& column : columns) {
    chart.series.push_back(series_of(figure, column));
  }
  return chart;
}

LineChart chart_of_panel(const Figure& figure, const FigurePanel& panel) {
  LineChart chart = chart_of_columns(figure, panel.curves);
  // Where curves differ only in their order α, the panel's title says what they measure.
  for (Series& series : chart.series) {
    if (const std::size_t at = series.name.find("α = "); at != std::string::npos) {
      series.name.erase(0, at);
    }
  }
  if (panel.ceiling) {
    chart.y_span = {0, *panel.ceiling};
  }
  // An optimum that is not proven lies between the best mechanism found and a proven limit.
  if (panel.curves[0] == "best_found_bits") {
    chart.band = {"Where the optimum lies", 0, chart.series.size()};
    chart.series.push_back(series_of(figure, "optimum_at_most_bits"));
    chart.series.back().drawn = false;
  }
  return chart;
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
  if (curve.is_estimate) {
    found.name = "Estimated, and not certified";
    limit.drawn = false;
  } else if (all_optimal) {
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

std::vector<Figure> paper_figures() {
  std::vector<Figure> all;
  for (const auto figures_of : {chi2_figures, information_figures, l1_figures, watchdog_figures}) {
    std::ranges::move(figures_of(), std::back_inserter(all));
  }
  return all;
}

PanelChart chart_of(const Figure& figure) {
  PanelChart chart{chart_of_columns(figure, {figure.columns.begin() + 1, figure.columns.end()})};
  if (figure.panels.empty()) {
    chart.panels.push_back(chart.whole);
  }
  char letter = 'a';
  for (const FigurePanel& panel : figure.panels) {
    chart.panels.push_back(chart_of_panel(figure, panel));
    if (!panel.title.empty()) {
      chart.panels.back().title = fmt::format("({}) {}", letter++, panel.title);
    }
  }
  chart.whole.title = fmt::format("{}, Figure {}. {}", paper_of(figure).short_title,
                                  figure.name.substr(figure.name.rfind('-') + 1), figure.title);
  return chart;
}

std::string figures_page(const std::vector<Figure>& figures) {
  const std::string title = "The papers' figures, computed afresh";
  markup::Markup body = element("h1", title);
  std::string_view paper;
  for (const Figure& figure : figures) {
    if (paper_of(figure).title != paper) {
      paper = paper_of(figure).title;
      body += element("h2", paper);
    }
    body += html_figure(chart_of(figure));
  }
  return html_page(title, body);
}

}  // namespace leakbound
