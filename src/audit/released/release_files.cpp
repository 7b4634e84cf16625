#include <fmt/core.h>

#include <algorithm>

#include "audit/audit_limits.h"
#include "audit/released/aligned_files.h"
#include "base/message.h"
#include "base/text.h"
#include "certify/kernel_rows.h"
#include "certify/validate.h"
#include "leakbound/error.h"
#include "leakbound/release_audit.h"
#include "model/columns.h"
#include "store/table_for.h"
#include "table/read/open_table.h"

namespace leakbound {
namespace {

/// Such groups would pass any bound, whatever they leak.
void refuse_small_groups(const ReleaseAudit& audit) {
  if (audit.finding == Finding::kWithinNoise && audit.rows >= kFewestRowsForPatterns &&
      audit.rows_in_small_groups > audit.rows / 2) {
    throw InputError(
        message("groups-too-small",
                "the groups as published exceed the bound, and whether that is noise cannot be "
                "told: {} of the {} rows are in groups of fewer than {}. Leave out ids and fine "
                "numbers with {}, or give {} to allow nothing for noise",
                audit.rows_in_small_groups, audit.rows, kFewestTellingRows, option("columns"),
                option("strict")));
  }
}

void validate_columns(const ReleaseCheck& check) {
  if (check.secret.empty()) {
    throw InputError("no secret column is named");
  }
  for (const std::string& name : check.keep) {
    if (has_column(check.secret, name) || has_column(check.columns, name)) {
      throw InputError(fmt::format("column {} is both kept and {}", in_quotes(name),
                                   has_column(check.secret, name) ? "secret" : "released"));
    }
  }
}

ReleaseCheck with_defaults(ReleaseCheck check, const MechanismSpec& spec) {
  const auto fill = [](Columns& given, const Columns& own) { given = given.empty() ? own : given; };
  fill(check.secret, spec.secret);
  fill(check.columns, spec.columns);
  fill(check.keep, spec.keep);
  check.bound = check.bound.value_or(spec.criterion);
  check.strict = check.strict || (!draws_at_random(spec) && !spec.confidence);
  return check;
}

}  // namespace

ReleaseAudit audit_released_file(const Table& table, const Table& released,
                                 const ReleaseCheck& check, const CodingRules& rules) {
  validate_columns(check);
  Table binned = table;
  for (const auto& [name, rule] : rules.bins) {
    binned.not_categories.push_back(name);
  }
  const AlignedFiles files(binned, released, check, {});
  ReleaseAudit result = files.audit(fit_coding(files.counts().select(check.secret), rules));
  refuse_small_groups(result);
  return result;
}

ReleaseAudit audit_released_file(const MechanismSpec& spec, const Table& table,
                                 const Table& released, const ReleaseCheck& check) {
  validate_spec(spec);
  const ReleaseCheck settled = with_defaults(check, spec);
  validate_columns(settled);
  const Table binned = table_for(table, {spec});
  const bool has_inputs = check.skip_unseen || OpenTable(binned).has(spec.reads);
  AlignedFiles files(binned, released_table_for(released, spec), settled,
                     has_inputs ? spec.reads : Columns());
  if (check.skip_unseen) {
    files.skip_unseen(spec);
  }
  if (!has_inputs || settled.columns != spec.columns) {
    ReleaseAudit result = files.audit(spec.coding);
    refuse_small_groups(result);
    return result;
  }

  // However small the groups are, each row can be checked against the kernel.
  const KernelRows kernel(spec, files.counts().columns());
  const auto shown = find_columns(files.counts().columns(), files.published(spec.columns));
  ReleaseAudit result = files.audit(spec.coding, [&](const Cells& cells) {
    const KernelRow* row = kernel.find(cells);
    const Cells output = pick(cells, shown);
    return row == nullptr || std::ranges::any_of(row->outputs, [&](std::uint32_t u) {
             return spec.outputs[u] == output;
           });
  });
  if (result.mismatched_rows > 0 && result.finding != Finding::kExcess) {
    throw InputError(fmt::format(
        "{} of the {} rows of {} cannot have come from the table's row in the same place, so the "
        "file was shuffled, edited or made with another mechanism. Rows that are out of order seem "
        "to leak nothing, and cannot be audited",
        result.mismatched_rows, result.rows, input_name(released.path)));
  }
  return result;
}

}  // namespace leakbound
