#include "present/curve/curve_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "io/file_kind.h"
#include "leakbound/error.h"
#include "present/charts/result_charts.h"
#include "present/curve/curve_tables.h"
#include "present/html/markup.h"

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

/// The chart and all that the terminal says beside it, as a whole HTML page.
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

std::string cell_of(std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; }

struct Field {
  std::string name;
  std::string cell;
  CellKind kind = CellKind::kReal;
};

std::vector<Field> row_of(const Curve& curve, std::size_t index) {
  const Problem& problem = curve.problem;
  const CurvePoint& point = curve.points[index];
  std::vector<Field> row{{"epsilon", cell_of(point.epsilon)},
                         {"status", status_name(curve, point), CellKind::kText}};
  const auto add = [&](const char* name, const auto& value_in) {
    row.push_back({name, point.result ? cell_of(value_in(*point.result)) : ""});
  };
  using Result = const CurveResult&;
  add("information_bits", [](Result r) { return r.information_bits; });
  add("upper_bound_bits", [](Result r) { return r.upper_bound_bits; });
  if (problem.utility == Utility::kAccuracy) {
    add("loss", [](Result r) { return r.loss; });
    add("loss_lower_bound", [](Result r) { return r.loss_lower_bound; });
  }
  if (problem.utility == Utility::kAccuracy || problem.as_values) {
    add("unchanged", [](Result r) { return r.unchanged; });
  }
  row.push_back(
      {"outputs", point.result ? std::to_string(point.result->outputs) : "", CellKind::kWhole});
  add("lowest_lift", [](Result r) { return lift_range(r.disclosure).lowest; });
  add("highest_lift", [](Result r) { return lift_range(r.disclosure).highest; });
  for (const CurveOverlay& overlay : curve.overlays) {
    if (std::ranges::any_of(overlay.bits, [](const auto& bits) { return bits.has_value(); })) {
      std::string name = overlay.name + "_bits";
      std::ranges::replace(name, '-', '_');
      row.push_back({name, cell_of(overlay.bits[index])});
    }
  }
  return row;
}

// No cell holds a user's text, so none needs quotes.
std::string csv_of(const TextTable& table) {
  std::string text = fmt::format("{}\n", fmt::join(table.columns, ","));
  for (const Cells& row : table.rows) {
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  return text;
}

}  // namespace

CurveFormat curve_format(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".csv" || path == "-") {
    return CurveFormat::kCsv;
  }
  if (ending == ".svg") {
    return CurveFormat::kSvg;
  }
  if (ending == ".html" || ending == ".htm") {
    return CurveFormat::kHtml;
  }
  throw InputError(
      fmt::format("cannot write a curve to {}; the name must end in .csv, .svg or .html",
                  in_quotes(path.native())));
}

TextTable curve_table(const Curve& curve) {
  TextTable table;
  for (std::size_t index = 0; index < curve.points.size(); ++index) {
    Cells& cells = table.rows.emplace_back();
    for (Field& field : row_of(curve, index)) {
      if (index == 0) {
        table.columns.push_back(std::move(field.name));
        table.kinds.push_back(field.kind);
      }
      cells.push_back(std::move(field.cell));
    }
  }
  return table;
}

std::string curve_text(const Curve& curve, CurveFormat format) {
  if (format == CurveFormat::kCsv) {
    return csv_of(curve_table(curve));
  }
  return format == CurveFormat::kSvg ? svg_file(chart_of(curve)) : curve_page(curve);
}

Readers curve_readers(CurveFormat format) {
  return format == CurveFormat::kSvg ? Readers::kUsual : Readers::kOwnerOnly;
}

void save_curve(const Curve& curve, const std::filesystem::path& path) {
  const CurveFormat format = curve_format(path);
  const std::string text = curve_text(curve, format);
  OutputFile file(path, curve_readers(format));
  file.write(text);
  file.commit();
}

const char* status_name(const Curve& curve, const CurvePoint& point) {
  if (curve.is_estimate) {
    return "estimate";
  }
  if (!point.result) {
    return "none";
  }
  return point.result->status == Status::kOptimal ? "optimal" : "feasible";
}

LiftRange lift_range(const Disclosure& disclosure) {
  LiftRange range;
  for (const Belief& belief : disclosure.beliefs) {
    range.lowest = std::min(range.lowest, belief.lowest / belief.prior);
    range.highest = std::max(range.highest, belief.highest / belief.prior);
  }
  return range;
}

}  // namespace leakbound
