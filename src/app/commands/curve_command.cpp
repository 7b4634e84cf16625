#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/results/outcome.h"
#include "app/results/record.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "design/core/earlier_releases.h"
#include "io/file_kind.h"
#include "leakbound/curve.h"
#include "leakbound/error.h"
#include "learning/learner.h"
#include "present/curve/curve_file.h"
#include "present/curve/curve_plot.h"
#include "present/curve/curve_tables.h"

namespace leakbound::app {
namespace {

struct WrittenCurve {
  Curve curve;
  /// The outputs that are files.
  std::vector<std::string> files;
};

Record<CurvePoint> point_record() {
  const auto figure_of = [](double CurveResult::*member) {
    return [member](const CurvePoint& point) {
      return point.result ? std::optional(*point.result.*member) : std::nullopt;
    };
  };
  return Record<CurvePoint>("CurvePoint", "What a mechanism achieves at one epsilon.")
      .field("epsilon", &CurvePoint::epsilon, "The bound at this point, on the criterion's scale.")
      .one_of(
          "status",
          [](const CurvePoint& point) {
            return point.result ? static_cast<int>(point.result->status) : 2;
          },
          {"optimal", "feasible", "none"},
          "It is optimal if proven so to 1e-6, feasible if not, and none without a mechanism.")
      .nullable("information_bits", figure_of(&CurveResult::information_bits), kInformationHelp)
      .nullable("upper_bound_bits", figure_of(&CurveResult::upper_bound_bits),
                "No mechanism within this point's bound keeps more bits than this.")
      .field(
          "reason", [](const CurvePoint& point) { return only_if(!point.result, point.reason); },
          "Why there is no mechanism, when the status is none. The figures are then None.")
      .sometimes(&CurvePoint::result,
                 Record<CurveResult>("", "")
                     .field("loss", &CurveResult::loss, kLossHelp)
                     .field("loss_lower_bound", &CurveResult::loss_lower_bound, kLeastLossHelp)
                     .field("unchanged", &CurveResult::unchanged, kUnchangedHelp)
                     .field("outputs", &CurveResult::outputs, kOutputsHelp)
                     .sometimes(&CurveResult::disclosure, disclosure_record()));
}

Record<CurveOverlay> overlay_record() {
  return Record<CurveOverlay>("Overlay",
                              "A published method, or one of the papers' bounds, at each point.")
      .field("name", &CurveOverlay::name, "The name of the method, or of the paper's result.")
      .one_of("kind", &CurveOverlay::kind, {"method", "lower", "upper", "approximation"},
              "Whether it is a method, a lower or an upper bound, or an approximation.")
      .field("bits", &CurveOverlay::bits,
             "Its bits at each point of the curve, or None where it does not apply.")
      .field(
          "reason", [](const CurveOverlay& it) { return only_if(!it.reason.empty(), it.reason); },
          "Why it has no value, at the first point where it has none.");
}

Record<WrittenCurve> curve_record() {
  constexpr auto kCurve = &WrittenCurve::curve;
  constexpr auto kAsked = &Curve::problem;
  return Record<WrittenCurve>("CurveFields", "Utility against epsilon.")
      .field("secret", kAt<kCurve, kAsked, &Problem::secret>, kSecretHelp)
      .field("useful", kAt<kCurve, kAsked, &Problem::useful>, kUsefulHelp)
      .field("target", kAt<kCurve, kAsked, &Problem::target>, kTargetHelp)
      .field("keep", kAt<kCurve, kAsked, &Problem::keep>, kKeepHelp)
      .one_of("access", kAt<kCurve, kAsked, &Problem::access>, {"hidden", "observed"}, kAccessHelp)
      .field("method", kAt<kCurve, kAsked, &Problem::method>, kMethodHelp)
      .field("criterion_name", kAt<kCurve, kAsked, &Problem::criterion, &Criterion::name>,
             "The criterion that each epsilon bounds, such as lift.")
      .field("raw_information_bits", kAt<kCurve, &Curve::raw_information_bits>, kRawInformationHelp)
      .nullable(
          "raw_epsilon", kAt<kCurve, &Curve::raw_epsilon>,
          "An epsilon, near the least, that the unchanged columns meet; None if none was found.")
      .nullable("marked_epsilon", kAt<kCurve, &Curve::marked_epsilon>,
                "The epsilon that was given as one more point, and is marked; None without one.")
      .object("points", kAt<kCurve, &Curve::points>, point_record(),
              "The points of the curve, by rising epsilon.")
      .object("overlays", kAt<kCurve, &Curve::overlays>, overlay_record(),
              "The published methods and the papers' bounds, if they were asked for.")
      .field("is_estimate", kAt<kCurve, &Curve::is_estimate>,
             "Whether the curve is for a learned mechanism, so that no point is certified.")
      .field("cut_short", kAt<kCurve, &Curve::cut_short>,
             "Whether Ctrl-C or the time limit ended a search; points never reached are left out.")
      .field("notes", kAt<kCurve, &Curve::notes>,
             "Sentences on what was special about the problem or the curve.")
      .field("files", &WrittenCurve::files, "The paths that the curve was written to.");
}

/// The facts, the table, the plot, any overlays, and the notes.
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

void store_epsilons(const Given& given, CurveRequest& request) {
  std::vector<double>& epsilons = request.options.epsilons;
  for (const std::string& item : given.list()) {
    epsilons.push_back(parse_amount(item).value_or(-1));
  }
  if (epsilons.empty() || std::ranges::min(epsilons) < 0) {
    given.refuse("it must be numbers, 0 or more, with commas between them");
  }
}

Options<CurveRequest> curve_rows() {
  constexpr auto kOptions = &CurveRequest::options;
  return {
      "Options",
      {{{"output",
         {Takes::Kind::kOutput, "FILE", {}, true},
         "Write the curve as .csv, .svg or .html; may be repeated"},
        into<&CurveRequest::outputs>},
       {{"points", takes::whole(), "How many epsilons to solve at (default 20)"},
        into<kOptions, &CurveOptions::points>},
       {{"max-epsilon", takes::number("E"), "Where to end; by default where the true values pass"},
        into<kOptions, &CurveOptions::max_epsilon>},
       {{"epsilons", takes::numbers("a,b,c"), "In place of those two: the epsilons themselves"},
        store_epsilons},
       {{"show-methods", takes::nothing(), "Overlay what the published methods keep"},
        into<kOptions, &CurveOptions::methods>},
       {{"show-bounds", takes::nothing(), "Overlay the papers' bounds on this problem"},
        into<kOptions, &CurveOptions::bounds>},
       {{"save-mechanism", takes::output(),
         compose("With {}: write the mechanism at that point", option("epsilon"))},
        into<&CurveRequest::save_mechanism>}}};
}

/// The curve is itself the answer to what the goals ask.
std::vector<OptionGroup> problem_options_without_goals() {
  std::vector<OptionGroup> groups = problem_options();
  for (OptionGroup& group : groups) {
    std::erase_if(group.options, [](const Option& each) {
      return std::ranges::count(goal_options(), each.name) > 0;
    });
    for (Option& each : group.options) {
      if (each.name == "epsilon") {
        each.help = "Optional: one more point, which is marked";
      }
    }
  }
  return groups;
}

Outcome run_curve(const Arguments& arguments, Host& host) {
  CurveRequest request;
  Arguments with_bound = arguments;
  if (!names_a_bound(arguments)) {
    with_bound.add("epsilon", {"0"});
  }
  read_task_on_input(with_bound, request);
  arguments.forbid_both("epsilons", "points");
  arguments.forbid_both("epsilons", "max-epsilon");
  // A learned mechanism comes from `design` alone, so that no curve reads the held-out rows.
  for (const char* name : {"save-mechanism", "show-methods", "show-bounds"}) {
    arguments.forbid_both(name, "learn");
  }
  curve_rows().read(arguments, request);
  if (names_a_bound(arguments)) {
    request.options.marked_epsilon = request.task.problem.criterion.epsilon;
  }
  return run(request, host).outcome;
}

const Mechanism& marked_mechanism(const Curve& curve) {
  const auto point = std::ranges::find(curve.points, curve.marked_epsilon, &CurvePoint::epsilon);
  if (point == curve.points.end()) {
    throw Error(message("search-cut-short",
                        "the search was cut short before it reached {}, so nothing was written",
                        option("epsilon")));
  }
  if (!point->result) {
    throw InputError(point->reason_as_data);
  }
  return point->result->mechanism.value();
}

Curve watched_curve(const Host& host, const OpenTask& open, const CurveOptions& options,
                    const std::optional<LearnOptions>& learning) {
  const std::optional<Counts> counts = learning ? std::nullopt : std::optional(open.count());
  DesignOptions search = open.task.search;
  const Watched watched(host, open.input.table().threads, search);
  if (!learning) {
    const auto doubts =
        compare_with_earlier(counts.value(), open.task.problem, open.task.internal.earlier);
    Curve made = curve(*counts, open.task.problem, options, search);
    append(made.remarks.warnings, doubts);
    return made;
  }
  Control control(search);
  return Learner(open.input.table(), open.task.problem, *learning, control).estimate_curve(options);
}

/// An output in memory whose name has no ending is for a caller who wants the table itself.
std::optional<CurveFormat> format_of(const Host& host, const Path& name) {
  return host.is_file(name) || !ending_of(name).empty() ? std::optional(curve_format(name))
                                                        : std::nullopt;
}

/// The files keep the spelling of the command line, so this comes after they are made.
void spell_for_user(const Host& host, Curve& curve) {
  curve.notes = spell_each(curve.remarks.notes, host.console().spelling());
  for (CurvePoint& point : curve.points) {
    point.reason = host.spell(point.reason_as_data);
  }
  for (CurveOverlay& overlay : curve.overlays) {
    overlay.reason = host.spell(overlay.reason_as_data);
  }
}

}  // namespace

Result<Curve> run(const CurveRequest& request, Host& host) {
  OpenTask open(host, request);
  CurveOptions options = request.options;
  options.keep_mechanisms = request.save_mechanism.has_value();
  if (options.keep_mechanisms && !options.marked_epsilon) {
    throw InputError(message("option-needs-another",
                             "{} needs {}, to say which point's mechanism to save",
                             option("save-mechanism"), option("epsilon")));
  }
  validate(options);
  for (const Path& name : request.outputs) {
    open.files.writes(name, OutputKind::kCurve);
  }
  open.files.writes(request.save_mechanism, OutputKind::kMechanism).check();

  WrittenCurve made{watched_curve(host, open, options, request.learn), {}};
  std::vector<Pending> pending;
  std::vector<std::string> quoted;
  for (const Path& name : request.outputs) {
    const std::optional<CurveFormat> format = format_of(host, name);
    pending.push_back(
        format ? host.stage_document(name, curve_text(made.curve, *format), curve_readers(*format))
               : host.stage_table(name, curve_table(made.curve), Readers::kOwnerOnly));
    if (host.is_file(name)) {
      made.files.push_back(name);
      quoted.push_back(in_quotes(name.native()));
    }
  }
  std::string headline = "What each bound costs.";
  if (!quoted.empty()) {
    headline += fmt::format(" Wrote {}.", fmt::join(quoted, ", "));
  }
  if (const auto& name = request.save_mechanism) {
    pending.push_back(host.stage_mechanism(*name, marked_mechanism(made.curve)));
    headline +=
        fmt::format(" The mechanism at * is in {}; keep it private.", in_quotes(name->native()));
  }
  const std::vector<Message> warnings = open.input.warnings(made.curve.remarks.warnings);
  host.commit(pending);

  spell_for_user(host, made.curve);
  Outcome outcome = conclude(host, fields_of(host, curve_record(), made),
                             describe_curve(made.curve, headline), warnings);
  return {std::move(made.curve), std::move(outcome)};
}

Command curve_command() {
  return {
      "curve",
      "Show what each epsilon costs, to help choose one",
      around(curve_rows().group(), problem_options_without_goals(),
             {learning_options(), table_or_matrix_options()}),
      {"leakbound curve examples/staff.csv --secret sex --useful job -o curve.html",
       "leakbound curve --matrix examples/joint.csv --criterion l1 --max-epsilon 0.2 --points 6 "
       "--show-methods --show-bounds"},
      run_curve,
      [] { return curve_record().schema(); }};
}

}  // namespace leakbound::app
