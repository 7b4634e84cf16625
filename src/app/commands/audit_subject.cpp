#include "app/commands/audit_subject.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/host/input.h"
#include "base/wording.h"
#include "certify/same_rows.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "present/summary/summary.h"
#include "store/table_for.h"
#include "table/count/tally.h"
#include "table/read/open_table.h"

namespace leakbound::app {
namespace {

void drop_what_the_table_lacks(const OpenTable& file, MechanismSpec& spec,
                               std::vector<Message>& warnings) {
  const auto warn_once = [&](Message warning) {
    if (std::ranges::find(warnings, warning) == warnings.end()) {
      warnings.push_back(std::move(warning));
    }
  };
  // The bound does not depend on the target, so a table without it can still be checked.
  if (!file.has(spec.target)) {
    warn_once(message(
        "target-lacking",
        "the table lacks the target, {}, so the information shown is about the useful columns",
        listed(spec.target)));
    spec.target.clear();
  }
  if (spec.survey_weight && !file.has({*spec.survey_weight})) {
    warn_once(message("survey-weight-lacking",
                      "the table lacks the survey weight, {}, so the bound is checked on its rows, "
                      "and not on the weighted population",
                      listed({*spec.survey_weight})));
    spec.survey_weight.reset();
  }
}

void take_seen_rows(bool skip_unseen, const Counts& counts, Subject& subject) {
  Coverage covered = coverage(counts, subject.specs);
  if (skip_unseen) {
    for (std::size_t m = 0; m < subject.specs.size(); ++m) {
      leave_out_uncovered(covered, subject.specs[m], subject.certifications[m]);
    }
  }
  if (covered.unseen.size() > 0) {
    const std::string amount =
        fmt::format("{} ({})", rows_or_weight(covered.unseen.total()),
                    percent(covered.unseen.total().to_double() / counts.total().to_double()));
    if (!skip_unseen || covered.seen.size() == 0) {
      throw InputError(
          message("unseen-values", "{}, and unseen values cover {}. Design again on this table{}",
                  covered.first_unseen_as_data, amount,
                  covered.seen.size() == 0
                      ? ""
                      : compose(", or give {} to audit the rest", option("skip-unseen"))));
    }
    subject.warnings.push_back(message(
        "unseen-rows",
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
    for (Columns* names : {&spec.secret, &spec.useful, &spec.target, &spec.keep, &spec.reads,
                           &spec.priority, &spec.given}) {
      std::ranges::for_each(*names, respell);
    }
    for (MechanismSpec& earlier : spec.after) {
      for (Columns* names : {&earlier.secret, &earlier.useful, &earlier.keep, &earlier.reads}) {
        std::ranges::for_each(*names, respell);
      }
    }
    for (const auto& [typed, own] : std::exchange(spec.criterion.epsilon_of, {})) {
      std::string name = typed;
      respell(name);
      spec.criterion.epsilon_of.emplace(name, own);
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

/// The limits of each column that everything in the audit bins, and reads in the same notation.
std::map<std::string, BinLimits> shared_limits(const Subject& subject) {
  std::map<std::string, BinLimits> shared;
  for (const MechanismSpec& spec : subject.specs) {
    for (const auto& [name, limits] : limits_of(spec.coding)) {
      shared.try_emplace(name, limits).first->second.add(limits.values);
    }
  }
  std::erase_if(shared, [&](const auto& column) {
    const ColumnCoding& form = column.second.form;
    const auto reads_otherwise = [&](const MechanismSpec& spec) {
      const auto own = spec.coding.find(column.first);
      if (own == spec.coding.end()) {
        return has_column(audited_columns(spec), column.first);
      }
      return own->second.kind != form.kind || own->second.decimal_mark != form.decimal_mark ||
             own->second.date_order != form.date_order || own->second.missing != form.missing;
    };
    return has_column(subject.other_secret, column.first) ||
           std::ranges::any_of(subject.specs, reads_otherwise);
  });
  return shared;
}

Counts count_table(const Input& input, Subject& subject) {
  const OpenTable file(input.table());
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
  subject.warnings = table_warnings(table, subject.warnings);
  return Tally(OpenTable(table), union_of({columns, subject.other_secret}),
               {.bins = shared_limits(subject)})
      .count_all();
}

Counts count_matrix(const Input& input, Subject& subject) {
  subject.warnings = input.warnings();
  Columns columns;
  for (const MechanismSpec& spec : subject.specs) {
    columns = union_of({columns, audited_columns(spec)});
  }
  return input.count(columns);
}

}  // namespace

Subject read_subject(const AuditRequest& request, Host& host) {
  Subject subject;
  subject.other_secret = request.matrix ? Columns() : request.secret;
  for (const std::filesystem::path& path : request.mechanisms) {
    MechanismFile file = host.read_mechanism(path);
    // Before its names are respelled, or what the table lacks is dropped from it.
    subject.certifications.push_back(certify_confidence(file));
    subject.exposed.push_back(
        file.counts ? find_exposed_people(recode(*file.counts, file.spec.coding), file.spec)
                    : std::nullopt);
    subject.specs.push_back(std::move(file.spec));
    subject.design_counts.push_back(std::move(file.counts));
  }
  // A matrix has no names of its own, so it takes those of the first mechanism.
  const Input input(host, request.table, request.matrix, subject.specs.front().secret,
                    subject.specs.front().useful);
  const Counts counts =
      input.is_matrix() ? count_matrix(input, subject) : count_table(input, subject);
  take_seen_rows(request.skip_unseen, counts, subject);
  for (std::size_t m = 0; m < subject.specs.size(); ++m) {
    const MechanismSpec& spec = subject.specs[m];
    if (const std::optional<Counts>& stored = subject.design_counts[m]) {
      if (auto warning = warn_of_learned_rows(*subject.counts, spec, *stored)) {
        subject.warnings.push_back(std::move(*warning));
      }
      continue;
    }
    const Counts own = subject.counts->select(audited_columns(spec));
    subject.exposed[m] = find_exposed_people(recode(own, spec.coding), spec);
    if (spec.confidence) {
      subject.certifications[m] = try_to_certify(own, spec, false);
    }
  }
  return subject;
}

}  // namespace leakbound::app
