#include "present/curve/curve_page.h"

#include <cstddef>
#include <vector>

#include "present/charts/curve_chart.h"
#include "present/curve/curve_tables.h"
#include "present/curve/curve_words.h"
#include "present/html/page.h"

namespace leakbound {
namespace {

using markup::element;
using markup::Markup;

Markup facts_of(const Curve& curve) {
  Summary summary("");
  describe_problem(summary, curve);
  Markup items;
  for (const Summary::Fact& fact : summary.facts()) {
    Markup item = element("dt", fact.label);
    for (const std::string& line : fact.lines) {
      item += element("dd", line);
    }
    items += element("div", item);
  }
  return element("dl", {{"class", "facts"}}, items);
}

Markup table_of(const Curve& curve) {
  PageTable table{.header = {},
                  .rows = std::vector<std::vector<std::string>>(curve.points.size()),
                  .word_columns = 0};
  for (const TextColumn& column : point_columns(curve)) {
    table.header.push_back(column[0]);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      table.rows[row].push_back(column[row + 1]);
    }
  }
  return html_table("What each epsilon allows and keeps", table);
}

}  // namespace

std::string curve_page(const Curve& curve) {
  const LineChart chart = chart_of(curve);
  Markup body = element("h1", "What each bound costs") + html_figure(chart);
  for (const std::string& warning : curve.warnings) {
    body += element("p", element("strong", "Warning: ") + warning);
  }
  for (const std::string& note : curve.notes) {
    body += element("p", {{"class", "note"}}, note);
  }
  body += facts_of(curve) + table_of(curve);
  Markup missing;
  for (const CurveOverlay& overlay : curve.overlays) {
    if (!overlay.reason.empty()) {
      missing += element("li", why_missing(overlay));
    }
  }
  if (!missing.source().empty()) {
    body += element("h2", "These do not apply") + element("ul", {{"class", "note"}}, missing);
  }
  return html_page(chart.title, body);
}

}  // namespace leakbound
