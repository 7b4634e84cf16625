#include "curve_result.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/json_text.h"
#include "curve_plot.h"
#include "present/curve/curve_file.h"
#include "present/curve/curve_tables.h"
#include "present/curve/curve_words.h"
#include "present/summary/summary.h"
#include "result_fields.h"

namespace leakbound::cli {
namespace {

std::string number_or_null(std::optional<double> value) {
  return value ? json_number(*value) : "null";
}

JsonObject point_json(const CurvePoint& point) {
  JsonObject json;
  json.number("epsilon", point.epsilon).text("status", status_name(point));
  if (!point.result) {
    json.raw("information_bits", "null").raw("upper_bound_bits", "null");
    return json.text("reason", point.reason);
  }
  const CurveResult& result = *point.result;
  json.number("information_bits", result.information_bits)
      .number("upper_bound_bits", result.upper_bound_bits);
  add_if_known(json, "loss", result.loss);
  add_if_known(json, "loss_lower_bound", result.loss_lower_bound);
  add_if_known(json, "unchanged", result.unchanged);
  json.whole("outputs", result.outputs);
  add_disclosure_fields(json, result.disclosure);
  return json;
}

JsonObject overlay_json(const CurveOverlay& overlay) {
  constexpr std::array kKinds = {"method", "lower", "upper", "approximation"};
  std::vector<std::string> values;
  std::ranges::transform(overlay.bits, std::back_inserter(values), number_or_null);
  JsonObject json;
  json.text("name", overlay.name)
      .text("kind", kKinds.at(static_cast<std::size_t>(overlay.kind)))
      .raw("bits", fmt::format("[{}]", fmt::join(values, ", ")));
  return overlay.reason.empty() ? json : json.text("reason", overlay.reason);
}

}  // namespace

void add_curve_fields(JsonObject& json, const Curve& curve) {
  const Problem& problem = curve.problem;
  std::vector<JsonObject> points;
  std::ranges::transform(curve.points, std::back_inserter(points), point_json);
  std::vector<JsonObject> overlays;
  std::ranges::transform(curve.overlays, std::back_inserter(overlays), overlay_json);
  json.texts("secret", problem.secret)
      .texts("useful", problem.useful)
      .texts("target", problem.target)
      .texts("keep", problem.keep)
      .text("access", problem.access == Access::kObserved ? "observed" : "hidden")
      .text("method", problem.method)
      .text("criterion_name", problem.criterion.name)
      .number("raw_information_bits", curve.raw_information_bits)
      .raw("raw_epsilon", number_or_null(curve.raw_epsilon))
      .raw("marked_epsilon", number_or_null(curve.marked_epsilon))
      .objects("points", points)
      .objects("overlays", overlays)
      .boolean("cut_short", curve.cut_short)
      .texts("notes", curve.notes);
}

std::string describe_curve(const Curve& curve, const std::string& headline) {
  Summary facts(headline);
  describe_problem(facts, curve);
  Summary notes("");
  for (const std::string& note : curve.notes) {
    notes.note(note);
  }
  const std::string plot = terminal_plot(curve);
  // A summary begins with its headline, and the notes have none.
  return facts.str() + '\n' + points_table(curve) + (plot.empty() ? "" : '\n' + plot) +
         overlay_tables(curve) + notes.str().substr(1);
}

}  // namespace leakbound::cli
