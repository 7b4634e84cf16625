// Lines over one horizontal axis. This draws the trade-off curve and the papers' figures.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "present/html/markup.h"

namespace leakbound {

struct Series {
  std::string name;
  /// One for each of the chart's `x`. The line breaks where a value is absent or not finite, and a
  /// value with no neighbour is a dot.
  std::vector<std::optional<double>> y{};
  /// False for a column that belongs in the table alone.
  bool drawn = true;
  /// Shows each point, for a line that only joins a few computed ones.
  bool dots = false;
  /// A level to read the others against. It is a thin grey line, and uses up no colour.
  bool is_reference = false;
};

/// Shades the space between two series, given by their positions.
struct Band {
  std::string name;
  std::size_t lower = 0;
  std::size_t upper = 0;
};

struct MarkedPoint {
  std::string name;
  double x = 0;
  double y = 0;
};

struct AxisSpan {
  double lowest = 0;
  double highest = 0;
};

struct LineChart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<double> x{};
  /// Each has its own colour and dashes. The first is solid, and lies on top.
  std::vector<Series> series{};
  std::optional<Band> band{};
  std::optional<MarkedPoint> mark{};
  /// Values outside it do not stretch the axis, and their lines leave the chart.
  std::optional<AxisSpan> y_span{};
};

/// Charts one above another, each under its own title, which make one figure.
struct PanelChart {
  /// It gives the figure its title and its table, and is not drawn.
  LineChart whole;
  std::vector<LineChart> panels{};
};

/// An SVG file.
std::string svg_file(const LineChart& chart);
std::string svg_file(const PanelChart& chart);

/// The chart and its table, for html_page().
markup::Markup html_figure(const LineChart& chart);
markup::Markup html_figure(const PanelChart& chart);

}  // namespace leakbound
