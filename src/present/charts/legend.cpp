#include "present/charts/legend.h"

#include <fmt/core.h>

namespace leakbound::svg {

Drawing legend(const std::vector<Key>& keys, double width, double top) {
  constexpr double kSample = 35;
  constexpr double kRow = 20;
  Drawing drawing{.shapes = {}, .height = kRow};
  double x = 0;
  for (const Key& key : keys) {
    const std::string name = fitted(key.name, width - kSample);
    const double needed = kSample + text_width(name);
    if (x > 0 && x + needed > width) {
      x = 0;
      drawing.height += kRow;
    }
    const std::string place = fmt::format("translate({} {})", markup::coordinate(x),
                                          markup::coordinate(top + drawing.height - (kRow / 2)));
    drawing.shapes +=
        markup::element("g", {{"transform", place}}, key.sample + text(kSample, 0, name));
    x += needed + 14;
  }
  return drawing;
}

}  // namespace leakbound::svg
