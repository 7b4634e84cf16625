#include "present/report/bar_chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.h"
#include "present/charts/guides.h"
#include "present/charts/svg.h"

namespace leakbound::reporting {
namespace {

using markup::Markup;

struct RowText {
  std::string label;
  std::string value;
  bool bold = false;
};

/// On a page a row's label and value stand on either side of its track; on a phone, above it.
struct Tracks {
  Markup text;
  double left = 0;
  double right = 0;
  /// The middle of each.
  std::vector<double> y{};
  double bottom = 0;
};

Tracks lay_out(const std::vector<RowText>& rows, double width, double top) {
  const bool wide = width > svg::kNarrow;
  double label_width = 0;
  double value_width = 0;
  for (const RowText& row : rows) {
    label_width = std::max(label_width, svg::text_width(row.label));
    value_width = std::max(value_width, svg::text_width(row.value));
  }
  label_width = wide ? std::min(label_width, 250.0) : width - value_width - 10;
  Tracks tracks{.text = {},
                .left = wide ? label_width + 14 : 1,
                .right = wide ? width - value_width - 18 : width - 1,
                .bottom = top};
  for (const RowText& row : rows) {
    const std::vector<std::string> lines = svg::wrapped(row.label, label_width, 2);
    const double text_height = 16.0 * static_cast<double>(std::max<std::size_t>(lines.size(), 1));
    const double middle = tracks.bottom + 7 + (text_height / 2);
    tracks.text += svg::lines(0, middle, lines);
    tracks.text += svg::text(width, middle, row.value, {.anchor = "end", .bold = row.bold});
    tracks.y.push_back(wide ? middle : tracks.bottom + text_height + 19);
    tracks.bottom += text_height + (wide ? 14 : 30);
  }
  return tracks;
}

svg::Drawing draw_bars(const std::vector<Bar>& bars, double width) {
  std::vector<RowText> rows;
  rows.reserve(bars.size());
  for (const Bar& bar : bars) {
    rows.push_back({bar.label, bar.text, bar.is_stressed});
  }
  const Tracks tracks = lay_out(rows, width, -4);
  const double length = tracks.right - tracks.left;
  Markup shapes;
  for (std::size_t row = 0; row < bars.size(); ++row) {
    shapes += svg::box(tracks.left, tracks.y[row] - 7, length, 14, "#eef1f5") +
              svg::box(tracks.left, tracks.y[row] - 7, length * bars[row].share, 14,
                       bars[row].is_stressed ? svg::kBlue : svg::kGrey);
  }
  return {shapes + tracks.text, tracks.bottom};
}

svg::Drawing draw_ranges(const std::vector<RangeRow>& ranges, const std::string& prior_name,
                         double width) {
  const svg::Drawing legend = svg::legend({{svg::box(0, -3, 28, 6, svg::kGrey), "Unprotected"},
                                           {svg::box(0, -6, 28, 12, svg::kSky), "Released"},
                                           {svg::box(24, -8, 2, 16, svg::kInk), prior_name}},
                                          width, 0);
  std::vector<RowText> rows;
  double most = 0;
  for (const RangeRow& range : ranges) {
    rows.push_back({range.label, range_text(range.after)});
    most = std::max({most, range.before.highest, range.after.highest});
  }
  const Tracks tracks = lay_out(rows, width, legend.height + 6);
  const svg::Ticks ticks = svg::ticks(0, 100 * most, 5);
  const auto x_of = [&](double chance) {
    return tracks.left + ((tracks.right - tracks.left) * 100 * chance / ticks.values.back());
  };
  const bool wide = width > svg::kNarrow;
  Markup shapes;
  for (std::size_t tick = 0; tick < ticks.values.size(); ++tick) {
    const double x = x_of(ticks.values[tick] / 100);
    std::string_view anchor = "middle";
    if (wide) {
      shapes += svg::line(x, legend.height + 6, x, tracks.bottom + 4, svg::kGrid);
    } else {
      // Whole lines would cross the labels.
      for (const double y : tracks.y) {
        shapes += svg::line(x, y - 8, x, y + 8, svg::kGrid);
      }
      anchor = tick + 1 == ticks.values.size() ? "end" : anchor;
      anchor = tick == 0 ? "" : anchor;
    }
    shapes += svg::text(x, tracks.bottom + 14, ticks.labels[tick] + "%", {anchor, svg::kMuted});
  }
  const auto span = [&](const ChanceRange& range, double y, double half, std::string_view colour) {
    return svg::box(x_of(range.lowest), y - half, x_of(range.highest) - x_of(range.lowest),
                    2 * half, colour);
  };
  for (std::size_t row = 0; row < ranges.size(); ++row) {
    const double y = tracks.y[row];
    shapes += span(ranges[row].before, y, 3, svg::kGrey) +
              span(ranges[row].after, y, 6, svg::kSky) +
              svg::box(x_of(ranges[row].prior) - 1, y - 9, 2, 18, svg::kInk);
  }
  return {legend.shapes + shapes + tracks.text, tracks.bottom + 24};
}

}  // namespace

Markup bar_figure(std::string_view title, const std::string& label_heading,
                  const std::string& share_heading, const std::vector<Bar>& bars) {
  PageTable table{.header = {label_heading, share_heading}};
  for (const Bar& bar : bars) {
    table.rows.push_back({bar.label, bar.text});
  }
  const Markup chart = svg::responsive(title, [&](double width) { return draw_bars(bars, width); });
  // Each bar has its number beside it, so paper needs no table.
  return markup::element("div", {{"class", "bars"}}, html_figure(title, chart, table));
}

std::string range_text(const ChanceRange& range) {
  return fmt::format("{} to {}", percent(range.lowest, Round::kDown),
                     percent(range.highest, Round::kUp));
}

Markup range_chart(std::string_view title, const std::string& prior_name,
                   const std::vector<RangeRow>& rows) {
  return svg::responsive(title, [&](double width) { return draw_ranges(rows, prior_name, width); });
}

}  // namespace leakbound::reporting
