#pragma once

#include <optional>
#include <string>
#include <vector>

namespace leakbound {

/// The data behind one figure of a paper. The first column is the horizontal axis.
struct Figure {
  /// A file name without its ending, such as "tradeoff-figure-3".
  std::string name;
  std::string title;
  /// Each name carries its unit, as in "upper_bound_bits".
  std::vector<std::string> columns;
  /// A cell is absent where its curve is not defined.
  std::vector<std::vector<std::optional<double>>> rows{};
};

std::vector<Figure> chi2_figures();
std::vector<Figure> information_figures();
std::vector<Figure> l1_figures();
std::vector<Figure> watchdog_figures();

}  // namespace leakbound
