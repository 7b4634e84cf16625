#include <fmt/core.h>

#include "audit/published.h"
#include "audit_modes.h"
#include "base/wording.h"
#include "coding_flags.h"
#include "distribution.h"
#include "leakbound/error.h"
#include "outputs.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound::cli {
namespace {

FlagGroup released_flags() {
  return {"A released file",
          {{"--released", "FILE", "A file made by any tool, with a row for each row of TABLE"},
           {"--columns", "COLS", "Its columns to measure; by default all that are not kept", true},
           {"--keep", "COLS", "Measure what the other columns add to these", true},
           {"--confidence", "P", "Of the lower limits, all at once (default 0.95)"},
           {"--strict", "", "Allow nothing for noise: the groups as published must meet the bound"},
           {"--released-sep", "CHAR", "Its separator, as for --sep; detected by default"},
           {"--released-no-header", "", "Its first line is data"}}};
}

ExitStatus run(const Arguments& arguments) {
  for (const Flag& flag : coding_flags().flags) {
    arguments.exclude(flag.name, "--mechanism");
  }
  if (arguments.has("--released")) {
    arguments.exclude("--matrix", "--released");
    return run_file_audit(arguments);
  }
  if (!arguments.has("--mechanism")) {
    throw InputError("--mechanism is required, or else --released with --secret");
  }
  for (const Flag& flag : released_flags().flags) {
    if (arguments.has(flag.name)) {
      throw InputError(flag.name + " needs --released");
    }
  }
  return run_mechanism_audit(arguments);
}

}  // namespace

std::optional<Criterion> read_audit_bound(const Arguments& arguments, const MechanismSpec* spec) {
  const auto epsilon = arguments.number("--epsilon");
  if (!epsilon) {
    if (arguments.has("--criterion")) {
      throw InputError("--criterion needs --epsilon; every criterion is measured without either");
    }
    return std::nullopt;
  }
  const Criterion own = spec != nullptr ? spec->criterion : Criterion();
  Criterion bound{arguments.text("--criterion").value_or(own.name), *epsilon};
  if (bound.name == "alpha-lift") {
    bound.alpha = arguments.has("--alpha") ? arguments.number("--alpha") : own.alpha;
  }
  return settle_bound(bound);
}

std::vector<std::string> leakage_table(const std::vector<LeakageColumn>& columns) {
  const auto line = [&](const std::string& name, const auto& cell_of) {
    std::string text = fmt::format("{:<11}", name);
    for (const LeakageColumn& column : columns) {
      text += fmt::format("{:>12}", cell_of(column));
    }
    return text;
  };
  std::vector lines{line("", [](const LeakageColumn& column) { return column.heading; })};
  for (const std::string& name : criterion_names()) {
    if (columns.front().leakage.contains(name)) {
      lines.push_back(line(name == "mi" ? "mi (bits)" : name, [&](const LeakageColumn& column) {
        return figure(column.leakage.at(name),
                      column.is_lower_limit ? Round::kDown : Round::kNearest);
      }));
    }
  }
  return lines;
}

Command audit_command() {
  return {
      "audit",
      "Measure what mechanisms or a released file leak; exit with 1 if a bound fails",
      {{"Options",
        {{.name = "--mechanism",
          .value = "FILE...",
          .help = "The mechanisms to check, each alone and all together",
          .repeatable = true,
          .takes_several = true},
         {"--secret", "COLS", "The columns to measure it for; by default the mechanisms'", true},
         {"--epsilon", "E", "A bound on the mechanisms together, or on the released file"},
         {"--criterion", "NAME", "For that bound; by default the first mechanism's, or lift"},
         {"--alpha", "A", "The order of alpha-lift"},
         {"--skip-unseen", "", "Leave out the rows with values that a mechanism has never seen"},
         json_flag()}},
       released_flags(),
       coding_flags(),
       distribution_flags()},
      {design_command().examples.front(),
       "leakbound audit examples/staff.csv --mechanism mechanism.json",
       "leakbound audit examples/staff.csv --mechanism mechanism.json mechanism.json",
       "leakbound release examples/staff.csv --mechanism mechanism.json -o released.csv",
       "leakbound audit examples/staff.csv --released released.csv --secret sex"},
      run};
}

}  // namespace leakbound::cli
