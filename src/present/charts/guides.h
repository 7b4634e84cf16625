#pragma once

#include <string>
#include <vector>

#include "present/charts/svg.h"
#include "present/html/markup.h"

namespace leakbound::svg {

/// Maps values to pixels.
struct Axis {
  Ticks ticks;
  double from = 0;
  double to = 0;

  [[nodiscard]] double at(double value) const;
  [[nodiscard]] double clamped(double value) const;
  /// Whether `value` is between its ends, to half a pixel.
  [[nodiscard]] bool holds(double value) const;
};

struct Point {
  double x = 0;
  double y = 0;
};

/// The path that joins `points`, with each step cut where it leaves the axis `y`.
std::string path_within(const std::vector<Point>& points, const Axis& x, const Axis& y);

struct Key {
  /// Drawn from x = 0 to 28, around y = 0.
  markup::Markup sample;
  std::string name;
};

/// The keys in as many rows as they need, from `top` down.
Drawing legend(const std::vector<Key>& keys, double width, double top);

}  // namespace leakbound::svg
