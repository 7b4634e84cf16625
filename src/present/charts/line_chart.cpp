#include "present/charts/line_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

#include "present/charts/guides.h"
#include "present/charts/svg.h"

namespace leakbound {
namespace {

using markup::coordinate;
using markup::element;
using markup::Markup;

constexpr std::array kColours{svg::kBlue,   svg::kVermilion, svg::kGreen,
                              svg::kPurple, svg::kOchre,     svg::kInk};
constexpr std::array<std::string_view, 11> kDashes{"",     "7 4",     "2 3",     "10 3 2 3",
                                                   "14 4", "4 2",     "2 7",     "8 3 2 3 2 3",
                                                   "5 8",  "2 2 2 7", "12 3 5 3"};

bool defined(const LineChart& chart, const Series& series, std::size_t index) {
  return index < std::min(chart.x.size(), series.y.size()) && std::isfinite(chart.x[index]) &&
         series.y[index] && std::isfinite(*series.y[index]);
}

/// The longest stretches [first, end) on which `holds`.
std::vector<std::pair<std::size_t, std::size_t>> stretches(
    std::size_t size, const std::function<bool(std::size_t)>& holds) {
  std::vector<std::pair<std::size_t, std::size_t>> found;
  for (std::size_t index = 0; index < size; ++index) {
    if (holds(index)) {
      if (found.empty() || found.back().second != index) {
        found.emplace_back(index, index);
      }
      ++found.back().second;
    }
  }
  return found;
}

Markup stroke(const std::string& path, std::size_t style) {
  return element("path", {{"d", path},
                          {"fill", "none"},
                          {"stroke", kColours[style % kColours.size()]},
                          {"stroke-width", style == 0 ? 2.5 : 1.8},
                          {"stroke-linejoin", "round"},
                          {"stroke-dasharray", kDashes[style % kDashes.size()]}});
}

Markup reference_stroke(const std::string& path) {
  return element("path",
                 {{"d", path}, {"fill", "none"}, {"stroke", svg::kMuted}, {"stroke-width", 1.2}});
}

class Plot {
 public:
  Plot(const LineChart& chart, double width, double top) : chart_(chart) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (const Series& series : chart.series) {
      for (std::size_t index = 0; index < chart.x.size(); ++index) {
        if (series.drawn && defined(chart, series, index)) {
          xs.push_back(chart.x[index]);
          const double y = *series.y[index];
          if (!chart.y_span || (y >= chart.y_span->lowest && y <= chart.y_span->highest)) {
            ys.push_back(y);
          }
        }
      }
    }
    if (chart.mark) {
      xs.push_back(chart.mark->x);
      ys.push_back(chart.mark->y);
    }
    if (xs.empty()) {
      xs.push_back(0);
    }
    if (ys.empty()) {
      ys.push_back(0);
    }
    // Zero is shown, unless that would squeeze lines that differ against the top.
    const auto [lowest, highest] = std::ranges::minmax(ys);
    const bool is_cropped = lowest > 0.4 * highest && lowest < 0.999 * highest;
    const double base = is_cropped ? lowest - (0.1 * (highest - lowest)) : std::min(lowest, 0.0);
    const bool wide = width > svg::kNarrow;
    y_ = {svg::ticks(base, highest, 7), top + (wide ? 270 : 200), top};
    double margin = 0;
    for (const std::string& label : y_.ticks.labels) {
      margin = std::max(margin, svg::text_width(label));
    }
    x_ = {svg::ticks(std::ranges::min(xs), std::ranges::max(xs), wide ? 10 : 5), margin + 10, 0};
    x_.to = width - std::max(9.0, svg::text_width(x_.ticks.labels.back()) / 2);
  }

  [[nodiscard]] double bottom() const { return y_.from; }

  [[nodiscard]] Markup axes() const {
    Markup shapes;
    for (std::size_t tick = 0; tick < y_.ticks.values.size(); ++tick) {
      const double y = y_.at(y_.ticks.values[tick]);
      shapes += svg::line(x_.from, y, x_.to, y, tick == 0 ? svg::kMuted : svg::kGrid);
      shapes += svg::text(x_.from - 9, y, y_.ticks.labels[tick], {"end", svg::kMuted});
    }
    for (std::size_t tick = 0; tick < x_.ticks.values.size(); ++tick) {
      const double x = x_.at(x_.ticks.values[tick]);
      shapes += svg::line(x, bottom(), x, bottom() + 5, svg::kMuted);
      shapes += svg::text(x, bottom() + 16, x_.ticks.labels[tick], {"middle", svg::kMuted});
    }
    return shapes;
  }

  [[nodiscard]] Markup band(const Band& band) const {
    const Series& lower = chart_.series.at(band.lower);
    const Series& upper = chart_.series.at(band.upper);
    std::string path;
    for (const auto& [first, end] : stretches(chart_.x.size(), [&](std::size_t index) {
           return defined(chart_, lower, index) && defined(chart_, upper, index);
         })) {
      path += through(lower, first, end);
      for (std::size_t index = end; index-- > first;) {
        path.append("L").append(point(upper, index));
      }
      path += "Z";
    }
    return element("path", {{"d", path}, {"fill", svg::kPaleBlue}});
  }

  [[nodiscard]] Markup line(const Series& series, std::size_t style) const {
    std::string path;
    Markup dots;
    for (const auto& [first, end] : stretches(
             chart_.x.size(), [&](std::size_t index) { return defined(chart_, series, index); })) {
      path += through(series, first, end);
      for (std::size_t index = first; index < end && (series.dots || end == first + 1); ++index) {
        if (!y_.holds(*series.y[index])) {
          continue;
        }
        dots += element("circle", {{"cx", x_.at(chart_.x[index])},
                                   {"cy", y_.at(*series.y[index])},
                                   {"r", 2.8},
                                   {"fill", kColours[style % kColours.size()]}});
      }
    }
    return series.is_reference ? reference_stroke(path) : stroke(path, style) + dots;
  }

  /// Whether it has values, and all of them lie beyond one end of the axis.
  [[nodiscard]] bool misses(const Series& series) const {
    std::set<double> ends;
    for (std::size_t index = 0; index < chart_.x.size(); ++index) {
      if (defined(chart_, series, index)) {
        if (y_.holds(*series.y[index])) {
          return false;
        }
        ends.insert(y_.clamped(*series.y[index]));
      }
    }
    return ends.size() == 1;
  }

  [[nodiscard]] Markup mark(const MarkedPoint& mark) const {
    const double x = x_.at(mark.x);
    const double y = y_.at(mark.y);
    // To the right of the mark, the space is free below a line that rises and above one that falls.
    const bool falls = !chart_.series.empty() && !chart_.series[0].y.empty() &&
                       chart_.series[0].y.back() && *chart_.series[0].y.back() < mark.y;
    const std::string name = svg::fitted(mark.name, (x_.to - x_.from) / 2);
    const bool fits_right = x + 12 + (1.1 * svg::text_width(name)) < x_.to;
    return element("path", {{"d", fmt::format("M{} {}V{}", coordinate(x), coordinate(y), bottom())},
                            {"stroke", svg::kMuted},
                            {"stroke-dasharray", "1 3"}}) +
           element("circle", {{"cx", x},
                              {"cy", y},
                              {"r", 6.0},
                              {"fill", "#fff"},
                              {"stroke", svg::kInk},
                              {"stroke-width", 3.0}}) +
           svg::text(x + (fits_right ? 10 : -10), y + (falls || y + 28 > bottom() ? -16 : 18), name,
                     {.anchor = fits_right ? "" : "end", .bold = true, .halo = true});
  }

 private:
  // A band's upper series need not be drawn, and then it can rise above the axis.
  [[nodiscard]] std::string point(const Series& series, std::size_t index) const {
    return coordinate(x_.at(chart_.x[index])) + " " +
           coordinate(y_.at(y_.clamped(*series.y[index])));
  }

  [[nodiscard]] std::string through(const Series& series, std::size_t first,
                                    std::size_t end) const {
    std::vector<svg::Point> points;
    for (std::size_t index = first; index < end; ++index) {
      points.push_back({chart_.x[index], *series.y[index]});
    }
    return svg::path_within(points, x_, y_);
  }

  const LineChart& chart_;
  svg::Axis x_;
  svg::Axis y_;
};

Markup sample_of(const Series& series, std::size_t style) {
  return series.is_reference ? reference_stroke("M0 0H28") : stroke("M0 0H28", style);
}

svg::Drawing draw(const LineChart& chart, double width) {
  Markup shapes;
  double y = 8;
  for (const std::string& row : svg::wrapped(chart.y_label, width)) {
    shapes += svg::text(0, y, row, {.colour = svg::kMuted});
    y += 17;
  }
  const Plot plot(chart, width, y + 8);
  Markup lines;
  std::vector<svg::Key> keys;
  std::size_t style = 0;
  for (const Series& series : chart.series) {
    if (series.drawn) {
      lines = plot.line(series, style) + lines;
      keys.push_back({sample_of(series, style),
                      series.name + (plot.misses(series) ? " (off the chart)" : "")});
      style += series.is_reference ? 0 : 1;
    }
  }
  if (chart.band) {
    shapes += plot.band(*chart.band);
    keys.push_back({svg::box(0, -6, 28, 12, svg::kPaleBlue), chart.band->name});
  }
  shapes += plot.axes() + lines + (chart.mark ? plot.mark(*chart.mark) : Markup());
  y = plot.bottom() + 37;
  for (const std::string& row : svg::wrapped(chart.x_label, width)) {
    shapes += svg::text(width / 2, y, row, {"middle", svg::kMuted});
    y += 17;
  }
  const svg::Drawing legend = svg::legend(keys, width, y);
  return {shapes + legend.shapes, y + legend.height};
}

svg::Drawing draw(const PanelChart& chart, double width) {
  constexpr double kGap = 18;
  svg::Drawing all;
  for (const LineChart& panel : chart.panels) {
    all.height += all.shapes.empty() ? 0 : kGap;
    // Bold text is wider.
    for (const std::string& row : svg::wrapped(panel.title, 0.92 * width)) {
      all.shapes += svg::text(0, all.height + 9, row, {.bold = true});
      all.height += 20;
    }
    const svg::Drawing drawing = draw(panel, width);
    all.shapes +=
        element("g", {{"transform", fmt::format("translate(0 {})", coordinate(all.height))}},
                drawing.shapes);
    all.height += drawing.height;
  }
  return all;
}

PageTable numbers(const LineChart& chart) {
  PageTable table{.header = {chart.x_label}, .word_columns = 0};
  for (const Series& series : chart.series) {
    table.header.push_back(series.name);
  }
  for (std::size_t index = 0; index < chart.x.size(); ++index) {
    auto& row = table.rows.emplace_back(1, fmt::format("{:.4g}", chart.x[index]));
    for (const Series& series : chart.series) {
      const bool given = index < series.y.size() && series.y[index];
      row.push_back(given ? fmt::format("{:#.4g}", *series.y[index]) : "–");
    }
  }
  return table;
}

}  // namespace

std::string svg_file(const LineChart& chart) {
  return svg::file(chart.title, [&](double width) { return draw(chart, width); });
}

std::string svg_file(const PanelChart& chart) {
  return svg::file(chart.whole.title, [&](double width) { return draw(chart, width); });
}

Markup html_figure(const PanelChart& chart) {
  const std::string& title = chart.whole.title;
  return html_figure(title,
                     svg::responsive(title, [&](double width) { return draw(chart, width); }),
                     numbers(chart.whole));
}

Markup html_figure(const LineChart& chart) {
  return html_figure(chart.title,
                     svg::responsive(chart.title, [&](double width) { return draw(chart, width); }),
                     numbers(chart));
}

}  // namespace leakbound
