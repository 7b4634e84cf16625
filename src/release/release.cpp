#include "leakbound/release.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "release/kernel_lookup.h"
#include "release/release_counts.h"
#include "release/release_rows.h"
#include "release/staging.h"
#include "table/columns.h"
#include "table/tally.h"

namespace leakbound {
namespace {

/// The reads first, then as much of what an audit needs as the table has.
Columns columns_to_count(const CsvFile& file, const MechanismSpec& spec) {
  const Columns& available = file.layout().columns;
  if (!has_columns(available, spec.secret)) {
    return spec.reads;
  }
  return union_of(
      {spec.reads, spec.secret, has_columns(available, spec.target) ? spec.target : Columns{}});
}

Columns columns_to_write(const Table& table, const MechanismSpec& spec) {
  Columns columns = spec.columns;
  if (table.weight) {
    columns.push_back(unused_name(table.header ? *table.weight : "count", columns));
  }
  return columns;
}

Columns columns_left_out(const CsvFile& file, const MechanismSpec& spec) {
  Columns columns = file.layout().columns;
  std::erase_if(columns, [&](const std::string& name) {
    return has_column(spec.useful, name) || name == file.table().weight;
  });
  return columns;
}

/// Counts without drawing, and refuses the rows that could not be released.
Counts count_releasable(const CsvFile& file, const Columns& counted, const MechanismSpec& spec) {
  const KernelLookup lookup(spec);
  const auto require_known = [&](std::size_t /*worker*/, const Cells& cells) {
    static_cast<void>(lookup.row_for(cells));
  };
  return Tally(file, counted, {.whole_weights_only = true, .on_new_tuple = require_known})
      .count_all();
}

Release check(const CsvFile& file, const Counts& counts, MechanismSpec spec,
              const ReleaseOptions& options) {
  Release result{counts.total().count().value(), columns_left_out(file, spec), {}, std::nullopt};
  if (!has_columns(counts.columns(), spec.secret)) {
    return result;
  }
  if (!has_columns(counts.columns(), spec.target)) {
    spec.target.clear();
  }
  result.audit = audit(counts, spec);
  if (!result.audit->holds && !options.accept_excess) {
    throw BoundError(fmt::format(
        "the bound does not hold on {}: {}. Nothing was released. Design again on this table, or "
        "give --accept-excess to release it all the same",
        in_quotes(file.table().path.native()), describe_excess(spec, *result.audit)));
  }
  return result;
}

}  // namespace

StagedRelease stage_release(const CsvFile& file, const Mechanism& mechanism,
                            const std::filesystem::path& output, const ReleaseOptions& options,
                            const RandomKey& key) {
  const MechanismSpec& spec = mechanism.spec();
  const Columns counted = columns_to_count(file, spec);
  require_distinct(output, file.table().path);
  CsvWriter writer(output, columns_to_write(file.table(), spec));

  Release result;

  if (file.table().weight) {
    const Counts counts = count_releasable(file, counted, spec);
    result = check(file, counts, spec, options);
    release_counts(counts, spec, key, writer);
  } else {
    if (writer.file().is_direct()) {
      // Rows sent down a pipe cannot be taken back, so the check needs a pass of its own first.
      check(file, count_releasable(file, counted, spec), spec, options);
    }
    RowsRead read = release_rows(file, counted, spec, key, writer);
    result = check(file, read.counts, spec, options);
    result.grouped_by = std::move(read.grouped_by);
  }
  writer.file().finish();
  return {std::move(result), std::move(writer.file())};
}

Release release(const Table& table, const Mechanism& mechanism, const std::filesystem::path& output,
                const ReleaseOptions& options) {
  StagedRelease staged = stage_release(CsvFile(table), mechanism, output, options);
  staged.file.commit();
  return std::move(staged.result);
}

}  // namespace leakbound
