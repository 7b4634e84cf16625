#include "base/text.h"
#include "command.h"
#include "design_summary.h"
#include "distribution.h"
#include "outputs.h"
#include "problem_flags.h"
#include "report_files.h"
#include "result_fields.h"
#include "search.h"

namespace leakbound::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  Host& host = arguments.host();
  const Distribution input(arguments);
  const DesignRequest request = read_problem_flags(arguments);
  const ReportFiles reports(arguments);
  const std::string output = arguments.required("--output");
  check_outputs(arguments, OutputKind::kMechanism);

  const Counts counts = input.count(counted_columns(request.problem));
  const Found found = search(host, counts, request, input.threads());
  const Mechanism& mechanism = found.design.mechanism;
  std::vector<Pending> outputs = {host.stage_mechanism(output, mechanism)};
  reports.stage_for_design(input.table(), counts, found, outputs);
  const std::vector<std::string> warnings = input.warnings(found.design.warnings);
  host.commit(outputs);

  JsonObject json;
  add_output_field(json, arguments);
  json.boolean("holds", mechanism.certificate().holds);
  add_design_fields(json, found);
  add_audit_fields(json, mechanism.spec(), mechanism.certificate(), &found.before);

  Summary summary(host.is_file(output) ? "Wrote the mechanism to " + in_quotes(output) + '.'
                                       : "Designed and certified a mechanism.");
  describe_audit(summary, mechanism.spec(), mechanism.certificate(), &found.before);
  describe_design(summary, found);
  describe_limits(summary, mechanism.spec(), mechanism.certificate());
  note_disclosure(summary, {host.is_file(output) ? "mechanism file" : "mechanism"});
  describe_reports(summary, json, arguments);
  print_result(arguments, json, summary.str(), warnings);
  return ExitStatus::kDone;
}

}  // namespace

Command design_command() {
  std::vector<FlagGroup> groups = problem_flags();
  groups.insert(groups.begin(),
                {"Options", {output_flag("FILE", "Where to write the mechanism"), json_flag()}});
  groups.push_back(report_flags());
  groups.push_back(distribution_flags());
  return {"design",
          "Find and certify the mechanism that keeps the most within a bound",
          groups,
          {"leakbound design examples/staff.csv --secret sex --useful job --epsilon 0.1 "
           "-o mechanism.json"},
          run};
}

}  // namespace leakbound::cli
