#include "app/commands/curve_result.h"

#include <optional>

#include "app/results/shared_records.h"
#include "present/curve/curve_plot.h"
#include "present/curve/curve_tables.h"
#include "present/curve/curve_words.h"

namespace leakbound::app {
namespace {

Record<CurvePoint> point_record() {
  const auto figure_of = [](double CurveResult::*member) {
    return [member](const CurvePoint& point) {
      return point.result ? std::optional(*point.result.*member) : std::nullopt;
    };
  };
  return Record<CurvePoint>("CurvePoint", "What a certified mechanism achieves at one epsilon.")
      .field("epsilon", &CurvePoint::epsilon)
      .one_of("status",
              [](const CurvePoint& point) {
                return point.result ? static_cast<int>(point.result->status) : 2;
              },
              {"optimal", "feasible", "none"})
      .nullable("information_bits", figure_of(&CurveResult::information_bits))
      .nullable("upper_bound_bits", figure_of(&CurveResult::upper_bound_bits))
      .field(
          "reason", [](const CurvePoint& point) { return only_if(!point.result, point.reason); },
          "Why there is no mechanism, when the status is none. The figures are then None.")
      .sometimes(&CurvePoint::result,
                 Record<CurveResult>("", "")
                     .field("loss", &CurveResult::loss)
                     .field("loss_lower_bound", &CurveResult::loss_lower_bound)
                     .field("unchanged", &CurveResult::unchanged)
                     .field("outputs", &CurveResult::outputs)
                     .sometimes(&CurveResult::disclosure, disclosure_record()));
}

Record<CurveOverlay> overlay_record() {
  return Record<CurveOverlay>("Overlay",
                              "A published method, or one of the papers' bounds, at each point.")
      .field("name", &CurveOverlay::name)
      .one_of("kind", &CurveOverlay::kind, {"method", "lower", "upper", "approximation"})
      .field("bits", &CurveOverlay::bits)
      .field(
          "reason", [](const CurveOverlay& it) { return only_if(!it.reason.empty(), it.reason); },
          "Why it has no value, at the first point where it has none.");
}

}  // namespace

Record<WrittenCurve> curve_record() {
  constexpr auto kCurve = &WrittenCurve::curve;
  constexpr auto kAsked = &Curve::problem;
  return Record<WrittenCurve>("CurveFields", "Utility against epsilon.")
      .field("secret", kAt<kCurve, kAsked, &Problem::secret>)
      .field("useful", kAt<kCurve, kAsked, &Problem::useful>)
      .field("target", kAt<kCurve, kAsked, &Problem::target>)
      .field("keep", kAt<kCurve, kAsked, &Problem::keep>)
      .one_of("access", kAt<kCurve, kAsked, &Problem::access>, {"hidden", "observed"})
      .field("method", kAt<kCurve, kAsked, &Problem::method>)
      .field("criterion_name", kAt<kCurve, kAsked, &Problem::criterion, &Criterion::name>)
      .field("raw_information_bits", kAt<kCurve, &Curve::raw_information_bits>)
      .nullable("raw_epsilon", kAt<kCurve, &Curve::raw_epsilon>,
                "Where the useful columns pass as they stand, if they were found to.")
      .nullable("marked_epsilon", kAt<kCurve, &Curve::marked_epsilon>)
      .object("points", kAt<kCurve, &Curve::points>, point_record())
      .object("overlays", kAt<kCurve, &Curve::overlays>, overlay_record())
      .field("cut_short", kAt<kCurve, &Curve::cut_short>)
      .field("notes", kAt<kCurve, &Curve::notes>)
      .field("files", &WrittenCurve::files);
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

}  // namespace leakbound::app
