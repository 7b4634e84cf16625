#pragma once

#include <string>
#include <vector>

#include "design/papers/figures.h"
#include "leakbound/curve.h"
#include "present/charts/line_chart.h"

namespace leakbound {

/// Information against epsilon, or for accuracy utility the loss. svg_file() makes a file of it.
LineChart chart_of(const Curve& curve);

/// Every figure of the three papers that has data.
std::vector<Figure> paper_figures();

/// Its title names the paper and the figure's number there.
PanelChart chart_of(const Figure& figure);

/// One HTML page of them.
std::string figures_page(const std::vector<Figure>& figures);

}  // namespace leakbound
