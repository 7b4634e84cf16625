#pragma once

#include <optional>
#include <string>
#include <vector>

namespace leakbound {

/// Some curves of a figure, which share a vertical axis.
struct FigurePanel {
  /// Empty if it is the figure's only panel.
  std::string title;
  /// The names of the columns to draw. The first is the one that stands out.
  std::vector<std::string> curves;
  /// A curve that rises above this leaves the panel, so that it does not flatten the others.
  std::optional<double> ceiling{};
};

/// The data behind one figure of a paper. The first column is the horizontal axis.
struct Figure {
  /// A file name without its ending, such as "tradeoff-figure-3".
  std::string name;
  std::string title;
  /// Each name carries its unit, as in "upper_bound_bits".
  std::vector<std::string> columns;
  /// A cell is absent where its curve is not defined.
  std::vector<std::vector<std::optional<double>>> rows{};
  /// With none, one panel has every column.
  std::vector<FigurePanel> panels{};
};

std::vector<Figure> chi2_figures();
std::vector<Figure> information_figures();
std::vector<Figure> l1_figures();
std::vector<Figure> watchdog_figures();

}  // namespace leakbound
