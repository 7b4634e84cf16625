#include "present/charts/guides.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace leakbound::svg {
namespace {

// `end` itself, or where the step from it to `other` comes onto the axis.
Point visible_end(Point end, Point other, const Axis& y) {
  if (y.holds(end.y)) {
    return end;
  }
  const double edge = y.clamped(end.y);
  return {std::lerp(end.x, other.x, (edge - end.y) / (other.y - end.y)), edge};
}

}  // namespace

double Axis::at(double value) const {
  const double low = ticks.values.front();
  return from + ((to - from) * (value - low) / (ticks.values.back() - low));
}

double Axis::clamped(double value) const {
  return std::clamp(value, ticks.values.front(), ticks.values.back());
}

bool Axis::holds(double value) const { return std::abs(at(value) - at(clamped(value))) < 0.5; }

std::string path_within(const std::vector<Point>& points, const Axis& x, const Axis& y) {
  std::string path;
  const auto add = [&](char command, Point point) {
    path += fmt::format("{}{} {}", command, markup::coordinate(x.at(point.x)),
                        markup::coordinate(y.at(point.y)));
  };
  if (!points.empty() && y.holds(points[0].y)) {
    add('M', points[0]);
  }
  for (std::size_t index = 1; index < points.size(); ++index) {
    const Point from = points[index - 1];
    const Point to = points[index];
    if (y.holds(from.y) || y.holds(to.y) || y.clamped(from.y) != y.clamped(to.y)) {
      if (!y.holds(from.y)) {
        add('M', visible_end(from, to, y));
      }
      add('L', visible_end(to, from, y));
    }
  }
  return path;
}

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
