// Values on the left, outputs on the right, and a ribbon as thick as each flow.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "present/html/markup.h"

namespace leakbound::reporting {

struct RibbonEnd {
  std::string label;
  /// Stands for all that is not named, and goes last.
  bool is_rest = false;
};

struct Ribbon {
  std::size_t value = 0;
  std::size_t output = 0;
  double share = 0;
  bool is_stressed = true;
};

struct RibbonChart {
  std::vector<RibbonEnd> values{};
  std::vector<RibbonEnd> outputs{};
  /// Each end has at least one.
  std::vector<Ribbon> ribbons{};
  /// What the legend calls the ribbons that are stressed, and the others.
  std::string stressed_name{};
  std::string plain_name{};
};

markup::Markup ribbon_chart(std::string_view title, const RibbonChart& chart);

}  // namespace leakbound::reporting
