#include "command.h"
#include "leakbound/mechanism.h"
#include "outputs.h"
#include "result_fields.h"
#include "search.h"
#include "summary.h"
#include "table/columns.h"
#include "table_flags.h"
#include "wording.h"

namespace leakbound::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const Table table = read_table_flags(arguments);
  MechanismFile file = read_mechanism_file(arguments.required("--mechanism"));
  MechanismSpec& spec = file.spec;

  std::vector<std::string> warnings = table_warnings(table);
  // The bound does not depend on the target, so a table without it can still be checked.
  if (!has_columns(read_layout(table).columns, spec.target)) {
    warnings.push_back("the table lacks the target, " + listed(spec.target) +
                       ", so the information shown is about the useful columns");
    spec.target.clear();
  }
  const Counts counts = count(table, audited_columns(spec));
  const Audit result = audit(counts, spec);
  const Inspection before = inspect_before(counts, spec);

  JsonObject json;
  json.boolean("holds", result.holds).whole("failing_outputs", result.failing_outputs.size());
  add_audit_fields(json, spec, result, &before);

  Summary summary(result.holds ? "The bound holds on this table."
                               : "The bound does not hold on this table: " +
                                     describe_excess(spec, result) + '.');
  describe_audit(summary, spec, result, &before);
  if (!result.holds && file.counts && file.counts->select(counts.columns()) != counts) {
    summary.note(
        "The mechanism was designed on other counts. An optimum has no room to spare, so design "
        "it again on this table.");
  }
  describe_limits(summary, spec, result);
  print_result(arguments, json, summary.str(), warnings);
  return result.holds ? ExitStatus::kDone : ExitStatus::kBoundFails;
}

}  // namespace

Command audit_command() {
  return {"audit",
          "Check a mechanism file against a table; exit with 1 if its bound fails",
          {{"Options", {{"--mechanism", "FILE", "The mechanism to check"}, json_flag()}},
           table_flags()},
          {design_command().examples.front(),
           "leakbound audit examples/staff.csv --mechanism mechanism.json"},
          run};
}

}  // namespace leakbound::cli
