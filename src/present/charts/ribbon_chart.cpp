#include "present/charts/ribbon_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "present/charts/guides.h"
#include "present/charts/svg.h"

namespace leakbound::reporting {
namespace {

using markup::coordinate;
using markup::element;
using markup::Markup;

constexpr double kNodeWidth = 6;
constexpr double kGap = 7;
constexpr double kTop = 26;
/// Of the heading of the right side.
constexpr double kReleasedWidth = 68;

using End = std::size_t Ribbon::*;

/// One column of the chart.
struct Side {
  const std::vector<RibbonEnd>* ends = nullptr;
  End end = nullptr;
  std::vector<double> shares{};
  std::vector<std::size_t> rank{};
  std::vector<std::vector<std::string>> labels{};
  double label_width = 0;
  std::vector<double> top{};
};

Side side_of(const std::vector<RibbonEnd>& ends, End end, const std::vector<Ribbon>& ribbons) {
  Side side{&ends, end, std::vector<double>(ends.size()), std::vector<std::size_t>(ends.size())};
  std::iota(side.rank.begin(), side.rank.end(), 0);
  for (const Ribbon& ribbon : ribbons) {
    side.shares[ribbon.*end] += ribbon.share;
  }
  return side;
}

std::vector<std::size_t> in_order(const Side& side) {
  std::vector<std::size_t> order(side.rank.size());
  for (std::size_t node = 0; node < order.size(); ++node) {
    order[side.rank[node]] = node;
  }
  return order;
}

/// Moves each node to the mean place of its partners, which undoes most crossings.
void follow(Side& side, const Side& other, const std::vector<Ribbon>& ribbons) {
  std::vector<double> sum(side.rank.size());
  std::vector<double> weight(side.rank.size());
  for (const Ribbon& ribbon : ribbons) {
    // The rest is linked to nearly everything, and so says little.
    const double pull = ribbon.share * ((*other.ends)[ribbon.*other.end].is_rest ? 1e-6 : 1);
    sum[ribbon.*side.end] += pull * static_cast<double>(other.rank[ribbon.*other.end]);
    weight[ribbon.*side.end] += pull;
  }
  std::vector<std::size_t> order = in_order(side);
  std::ranges::stable_sort(order, {}, [&](std::size_t node) {
    return std::pair((*side.ends)[node].is_rest, weight[node] > 0 ? sum[node] / weight[node] : 0);
  });
  for (std::size_t place = 0; place < order.size(); ++place) {
    side.rank[order[place]] = place;
  }
}

void fit_labels(Side& side, double most, bool wide) {
  for (const RibbonEnd& end : *side.ends) {
    for (const std::string& line :
         side.labels.emplace_back(svg::wrapped(end.label, most, wide ? 2 : 4))) {
      side.label_width = std::max(side.label_width, svg::text_width(line));
    }
  }
}

double slot_height(const Side& side, std::size_t node, double scale) {
  return std::max(scale * side.shares[node], 16.0 * static_cast<double>(side.labels[node].size()));
}

double least_height(const Side& side, double scale) {
  double height = 0;
  for (std::size_t node = 0; node < side.shares.size(); ++node) {
    height += slot_height(side, node, scale) + kGap;
  }
  return height;
}

/// Spreads the nodes over `height`, and draws them with their labels.
Markup place(Side& side, double scale, double height, double x, bool is_left) {
  const double gap =
      kGap + ((height - least_height(side, scale)) / static_cast<double>(side.shares.size()));
  side.top.resize(side.shares.size());
  Markup shapes;
  double y = kTop + (gap / 2);
  for (const std::size_t node : in_order(side)) {
    const double slot = slot_height(side, node, scale);
    const double thickness = scale * side.shares[node];
    const std::string_view colour = (*side.ends)[node].is_rest ? svg::kMuted : svg::kInk;
    side.top[node] = y + ((slot - thickness) / 2);
    shapes += svg::box(x, side.top[node], kNodeWidth, std::max(thickness, 1.0), colour) +
              svg::lines(is_left ? x - 7 : x + kNodeWidth + 7, y + (slot / 2), side.labels[node],
                         {is_left ? "end" : "", colour});
    y += slot + gap;
  }
  return shapes;
}

Markup band(const std::string& path, bool is_stressed) {
  return element("path", {{"d", path},
                          {"fill", is_stressed ? svg::kBlue : svg::kGrey},
                          {"fill-opacity", is_stressed ? "0.55" : "0.45"}});
}

Markup ribbons_between(Side& left, Side& right, std::vector<Ribbon> ribbons, double scale,
                       double from, double to) {
  // In this order, the ribbons of every node leave it as their other ends lie.
  std::ranges::sort(ribbons, {}, [&](const Ribbon& ribbon) {
    return std::pair(left.rank[ribbon.value], right.rank[ribbon.output]);
  });
  Markup plain;
  Markup stressed;
  for (const Ribbon& ribbon : ribbons) {
    const double thickness = scale * ribbon.share;
    const double shown = std::max(thickness, 0.5);
    const double start = std::exchange(left.top[ribbon.value], left.top[ribbon.value] + thickness);
    const double end =
        std::exchange(right.top[ribbon.output], right.top[ribbon.output] + thickness);
    (ribbon.is_stressed ? stressed : plain) +=
        band(fmt::format("M{0} {3}C{1} {3} {1} {4} {2} {4}V{5}C{1} {5} {1} {6} {0} {6}Z",
                         coordinate(from), coordinate((from + to) / 2), coordinate(to),
                         coordinate(start), coordinate(end), coordinate(end + shown),
                         coordinate(start + shown)),
             ribbon.is_stressed);
  }
  return plain + stressed;
}

svg::Drawing draw_ribbons(const RibbonChart& chart, double width) {
  Side left = side_of(chart.values, &Ribbon::value, chart.ribbons);
  Side right = side_of(chart.outputs, &Ribbon::output, chart.ribbons);
  for (int sweep = 0; sweep < 12; ++sweep) {
    follow(right, left, chart.ribbons);
    follow(left, right, chart.ribbons);
  }
  const bool wide = width > svg::kNarrow;
  // The labels leave the ribbons a quarter of the width or more.
  const double room = wide ? 500 : 226;
  fit_labels(right, 0.54 * room, wide);
  fit_labels(left, room - std::max(right.label_width, kReleasedWidth), wide);
  const double total = std::accumulate(left.shares.begin(), left.shares.end(), 0.0);
  const double scale =
      std::clamp(24.0 * static_cast<double>(left.shares.size()), 120.0, 320.0) / total;
  const double height = std::max(least_height(left, scale), least_height(right, scale));
  const double from = std::max(left.label_width, 66.0) + 7;
  const double to = width - std::max(right.label_width, kReleasedWidth) - 7 - kNodeWidth;

  Markup shapes = svg::text(from + kNodeWidth, 9, "True value", {"end", svg::kMuted, true}) +
                  svg::text(to, 9, "Released", {"", svg::kMuted, true});
  shapes += place(left, scale, height, from, true) + place(right, scale, height, to, false);
  shapes += ribbons_between(left, right, chart.ribbons, scale, from + kNodeWidth, to);
  const std::string sample = "M0 -6h28v12H0Z";
  const svg::Drawing legend = svg::legend(
      {{band(sample, true), chart.stressed_name}, {band(sample, false), chart.plain_name}}, width,
      kTop + height + 8);
  return {shapes + legend.shapes, kTop + height + 8 + legend.height};
}

}  // namespace

Markup ribbon_chart(std::string_view title, const RibbonChart& chart) {
  return svg::responsive(title, [&](double width) { return draw_ribbons(chart, width); });
}

}  // namespace leakbound::reporting
