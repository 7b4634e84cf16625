#include "audit_subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <utility>

#include "base/wording.h"
#include "certify/later_table.h"
#include "distribution.h"
#include "host.h"
#include "leakbound/error.h"
#include "leakbound/joint_audit.h"
#include "leakbound/mechanism.h"
#include "model/columns.h"
#include "store/table_for.h"
#include "table/read/open_table.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

void drop_what_the_table_lacks(const OpenTable& file, MechanismSpec& spec,
                               std::vector<std::string>& warnings) {
  // The bound does not depend on the target, so a table without it can still be checked.
  if (!file.has(spec.target)) {
    warnings.push_back("the table lacks the target, " + listed(spec.target) +
                       ", so the information shown is about the useful columns");
    spec.target.clear();
  }
  if (spec.survey_weight && !file.has({*spec.survey_weight})) {
    warnings.push_back("the table lacks the survey weight, " + listed({*spec.survey_weight}) +
                       ", so the bound is checked on its rows, and not on the weighted population");
    spec.survey_weight.reset();
  }
}

void take_seen_rows(const Arguments& arguments, const Counts& counts, Subject& subject) {
  Coverage covered = coverage(counts, subject.specs);
  if (arguments.has("--skip-unseen")) {
    for (std::size_t m = 0; m < subject.specs.size(); ++m) {
      leave_out_uncovered(covered, subject.specs[m], subject.certifications[m]);
    }
  }
  if (covered.unseen.size() > 0) {
    const std::string amount =
        fmt::format("{} ({})", rows_or_weight(covered.unseen.total()),
                    percent(covered.unseen.total().to_double() / counts.total().to_double()));
    if (!arguments.has("--skip-unseen") || covered.seen.size() == 0) {
      throw InputError(fmt::format(
          "{}, and unseen values cover {}. Design again on this table{}", covered.first_unseen,
          amount, covered.seen.size() == 0 ? "" : ", or give --skip-unseen to audit the rest"));
    }
    subject.warnings.push_back(fmt::format(
        "unseen values cover {}, which no figure here includes and no bound protects", amount));
  }
  subject.unseen_rows = covered.unseen.total().to_double();
  subject.counts = std::move(covered.seen);
}

/// Mechanisms hold names as they were typed, so two may spell one column in different cases.
void spell_names_alike(const OpenTable& file, Subject& subject) {
  Columns known;
  const auto respell = [&](std::string& name) {
    const auto first = std::ranges::find_if(
        known, [&](const std::string& other) { return file.same_column(name, other); });
    name = first != known.end() ? *first : known.emplace_back(name);
  };
  for (MechanismSpec& spec : subject.specs) {
    const bool releases_real_values = spec.columns == spec.useful;
    for (Columns* names :
         {&spec.secret, &spec.useful, &spec.target, &spec.keep, &spec.reads, &spec.priority}) {
      std::ranges::for_each(*names, respell);
    }
    spec.columns = releases_real_values ? spec.useful : spec.columns;
    if (spec.survey_weight) {
      respell(*spec.survey_weight);
    }
    for (auto& [typed, coding] : std::exchange(spec.coding, {})) {
      std::string name = typed;
      respell(name);
      spec.coding.emplace(name, std::move(coding));
    }
  }
  std::ranges::for_each(subject.other_secret, respell);
}

Counts count_table(const Arguments& arguments, Subject& subject) {
  const OpenTable file(read_table_flags(arguments));
  subject.other_secret = arguments.columns("--secret");
  Table table = file.table();
  for (std::size_t m = 0; m < subject.specs.size(); ++m) {
    if (const auto& counts = subject.design_counts[m]; counts && subject.specs[m].confidence) {
      table = table_for(table, subject.specs[m], *counts);
    }
  }
  spell_names_alike(file, subject);
  table = table_for(table, subject.specs);
  Columns columns;
  for (MechanismSpec& spec : subject.specs) {
    drop_what_the_table_lacks(file, spec, subject.warnings);
    columns = union_of({columns, audited_columns(spec)});
  }
  subject.warnings = table_warnings(table, union_of({subject.warnings}));
  return count(table, union_of({columns, subject.other_secret}));
}

}  // namespace

Counts count_matrix(Arguments arguments, const std::vector<MechanismSpec>& specs,
                    std::vector<std::string>& warnings) {
  const auto as_list = [](const Columns& names) {
    Cells items;
    for (const std::string& name : names) {
      std::ostringstream item;
      item << std::quoted(name, '"', '"');
      items.push_back(item.str());
    }
    return items;
  };
  arguments.add("--secret", as_list(specs.front().secret));
  arguments.add("--useful", as_list(specs.front().useful));
  const Distribution matrix(arguments);
  warnings = matrix.warnings();
  Columns columns;
  for (const MechanismSpec& spec : specs) {
    columns = union_of({columns, audited_columns(spec)});
  }
  return matrix.count(columns);
}

Subject read_subject(const Arguments& arguments) {
  Subject subject;
  subject.paths = arguments.all("--mechanism");
  for (const std::string& path : subject.paths) {
    MechanismFile file = arguments.host().read_mechanism(path);
    // Before its names are respelled, or what the table lacks is dropped from it.
    subject.certifications.push_back(certify_confidence(file));
    subject.specs.push_back(std::move(file.spec));
    subject.design_counts.push_back(std::move(file.counts));
  }
  const Counts counts = arguments.has("--matrix")
                            ? count_matrix(arguments, subject.specs, subject.warnings)
                            : count_table(arguments, subject);
  take_seen_rows(arguments, counts, subject);
  for (std::size_t m = 0; m < subject.specs.size(); ++m) {
    const MechanismSpec& spec = subject.specs[m];
    if (spec.confidence && !subject.design_counts[m]) {
      subject.certifications[m] =
          try_to_certify(subject.counts->select(audited_columns(spec)), spec, false);
    }
  }
  return subject;
}

}  // namespace leakbound::cli
