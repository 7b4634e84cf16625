#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "command.h"
#include "curve_result.h"
#include "distribution.h"
#include "io/file_kind.h"
#include "leakbound/error.h"
#include "outputs.h"
#include "present/curve/curve_file.h"
#include "problem_flags.h"
#include "search.h"

namespace leakbound::cli {
namespace {

bool names_a_bound(const Arguments& arguments) {
  return arguments.has("--epsilon") || arguments.has("--epsilon-lower") ||
         arguments.has("--epsilon-upper");
}

DesignRequest read_request(Arguments arguments) {
  if (!names_a_bound(arguments)) {
    arguments.add("--epsilon", {"0"});
  }
  return read_problem_flags(arguments);
}

CurveOptions read_curve_flags(const Arguments& arguments, const Problem& problem) {
  arguments.exclude("--epsilons", "--points");
  arguments.exclude("--epsilons", "--max-epsilon");
  CurveOptions options{.max_epsilon = arguments.number("--max-epsilon"),
                       .methods = arguments.has("--show-methods"),
                       .bounds = arguments.has("--show-bounds"),
                       .keep_mechanisms = arguments.has("--save-mechanism")};
  options.points = arguments.whole("--points").value_or(options.points);
  if (const auto list = arguments.text("--epsilons")) {
    for (const std::string& item : split_list("--epsilons", *list)) {
      options.epsilons.push_back(parse_amount(item).value_or(-1));
    }
    if (options.epsilons.empty() || std::ranges::min(options.epsilons) < 0) {
      arguments.refuse("--epsilons", "it must be numbers, 0 or more, with commas between them");
    }
  }
  if (names_a_bound(arguments)) {
    options.marked_epsilon = problem.criterion.epsilon;
  } else if (options.keep_mechanisms) {
    throw InputError("--save-mechanism needs --epsilon, to say which point's mechanism to save");
  }
  validate(options);
  return options;
}

const Mechanism& marked_mechanism(const Curve& curve) {
  const auto point = std::ranges::find(curve.points, curve.marked_epsilon, &CurvePoint::epsilon);
  if (point == curve.points.end()) {
    throw Error("the search was cut short before it reached --epsilon, so nothing was written");
  }
  if (!point->result) {
    throw InputError(point->reason);
  }
  return point->result->mechanism.value();
}

Curve watched_curve(const Host& host, const Distribution& input, DesignRequest request,
                    const CurveOptions& options) {
  const Counts counts = input.count(counted_columns(request.problem));
  const Watched watched(host, input.threads(), request.options);
  return curve(counts, request.problem, options, request.options);
}

ExitStatus run(const Arguments& arguments) {
  Host& host = arguments.host();
  const Distribution input(arguments);
  const DesignRequest request = read_request(arguments);
  const CurveOptions options = read_curve_flags(arguments, request.problem);
  const std::vector<std::string> outputs = arguments.all("--output");
  // No format is for a caller in this process, who asks for the table itself.
  std::vector<std::optional<CurveFormat>> formats;
  std::ranges::transform(outputs, std::back_inserter(formats), [&](const std::string& name) {
    return host.is_file(name) || !ending_of(name).empty() ? std::optional(curve_format(name))
                                                          : std::nullopt;
  });
  check_outputs(arguments, OutputKind::kCurve);

  const Curve found = watched_curve(host, input, request, options);
  std::vector<Pending> pending;
  std::vector<std::string> files;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const std::optional<CurveFormat> format = formats[k];
    pending.push_back(
        format ? host.stage_document(outputs[k], curve_text(found, *format), curve_readers(*format))
               : host.stage_table(outputs[k], curve_table(found), Readers::kOwnerOnly));
    if (host.is_file(outputs[k])) {
      files.push_back(outputs[k]);
    }
  }
  std::string headline = "What each bound costs.";
  for (std::size_t k = 0; k < files.size(); ++k) {
    headline +=
        (k == 0 ? " Wrote " : ", ") + in_quotes(files[k]) + (k + 1 == files.size() ? "." : "");
  }
  if (const auto name = arguments.text("--save-mechanism")) {
    pending.push_back(host.stage_mechanism(*name, marked_mechanism(found)));
    headline += fmt::format(" The mechanism at * is in {}; keep it private.", in_quotes(*name));
  }
  const std::vector<std::string> warnings = input.warnings(found.warnings);
  host.commit(pending);

  JsonObject json;
  add_curve_fields(json, found);
  json.texts("files", files);
  print_result(arguments, json, describe_curve(found, headline), warnings);
  return ExitStatus::kDone;
}

// The curve is itself the answer to what the goals ask.
std::vector<FlagGroup> problem_flags_without_goals() {
  std::vector<FlagGroup> groups = problem_flags();
  for (FlagGroup& group : groups) {
    std::erase_if(group.flags, [](const Flag& flag) {
      return flag.name == "--min-information" || flag.name == "--min-unchanged" ||
             flag.name == "--max-loss";
    });
    for (Flag& flag : group.flags) {
      if (flag.name == "--epsilon") {
        flag.help = "Optional: one more point, which is marked";
      }
    }
  }
  return groups;
}

}  // namespace

Command curve_command() {
  Flag output = output_flag("FILE", "Write the curve as .csv, .svg or .html; may be repeated");
  output.repeatable = true;
  std::vector<FlagGroup> groups = problem_flags_without_goals();
  groups.insert(groups.begin(),
                {"Options",
                 {output,
                  {"--points", "N", "How many epsilons to solve at (default 20)"},
                  {"--max-epsilon", "E", "Where to end; by default where the true values pass"},
                  {"--epsilons", "a,b,c", "In place of those two: the epsilons themselves"},
                  {"--show-methods", "", "Overlay what the published methods keep"},
                  {"--show-bounds", "", "Overlay the papers' bounds on this problem"},
                  {"--save-mechanism", "FILE", "With --epsilon: write the mechanism at that point"},
                  json_flag()}});
  groups.push_back(distribution_flags());
  return {"curve",
          "Show what each epsilon costs, to help choose one",
          groups,
          {"leakbound curve examples/staff.csv --secret sex --useful job -o curve.html",
           "leakbound curve --matrix examples/joint.csv --criterion l1 --max-epsilon 0.2 "
           "--points 6 --show-methods --show-bounds"},
          run};
}

}  // namespace leakbound::cli
