#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "audit/limits.h"
#include "audit/released/aligned.h"
#include "base/message.h"
#include "base/text.h"
#include "certify/later_table.h"
#include "certify/validate.h"
#include "io/input_file.h"
#include "leakbound/arrow.h"
#include "leakbound/error.h"
#include "leakbound/joint_audit.h"
#include "leakbound/release_audit.h"
#include "leakbound/table.h"
#include "model/columns.h"
#include "model/several_bounds.h"
#include "store/table_for.h"
#include "table/read/open_table.h"

namespace leakbound {
namespace {

/// Whether the mechanism can give a row's output for its input.
using CanGive = std::function<bool(const Cells& row)>;

/// In fewer rows than this, chance explains small groups, and two columns that agree.
constexpr std::uint64_t kFewestRowsForPatterns = 100;

/// The rows of a table beside those of its release.
class AlignedFiles {
 public:
  /// `also` are further columns to read from the table.
  AlignedFiles(const Table& table, const Table& released, ReleaseCheck check, const Columns& also);

  [[nodiscard]] const Counts& counts() const { return *counts_; }
  /// What counts() calls these columns of the released file, or of the table if the file lacks
  /// them.
  [[nodiscard]] Columns published(Columns names) const;

  void skip_unseen(const MechanismSpec& spec);
  [[nodiscard]] ReleaseAudit audit(Coding coding, const CanGive& can_give = {}) const;

 private:
  [[nodiscard]] Columns copied_secret(std::uint64_t rows) const;
  [[nodiscard]] std::uint64_t count_mismatches(const CanGive& can_give) const;

  ReleaseCheck check_;
  Columns own_;
  Columns released_;
  Columns left_out_;
  std::optional<Counts> counts_;
  std::uint64_t unseen_rows_ = 0;
};

std::map<std::uint64_t, std::uint64_t> rows_by_folder(const Table& table) {
  std::map<std::uint64_t, std::uint64_t> rows;
  if (table.source) {
    for (const TablePart& part : table.source->parts()) {
      rows[part.folder] += part.rows;
    }
  }
  return rows;
}

/// Throws InputError when `released` lies in several folders, and `table` not in folders of the
/// same sizes. Partitioning regroups the rows, and rows that are out of order seem to leak nothing.
void require_same_partitions(const Table& table, const Table& released) {
  const auto folders = rows_by_folder(released);
  if (folders.size() > 1 && folders != rows_by_folder(table)) {
    throw InputError(fmt::format(
        "{} is not partitioned as {} is, so their rows cannot be paired, and rows that are out of "
        "order seem to leak nothing. Audit the mechanism, or a release in one file",
        input_name(released.path), input_name(table.path)));
  }
}

/// A reader can tell apart any two cells that differ at all, and can see that a row is blank.
Table as_a_reader_sees(Table released) {
  released.exact_text = true;
  released.allow_rows_in_cells = true;
  released.spellings = released.numbers = Lookalikes::kKeep;
  released.keep_empty_rows = released.keep_empty_rows.value_or(true);
  return released;
}

Columns those_in(const OpenTable& file, Columns names) {
  std::erase_if(names, [&](const std::string& name) { return !file.has({name}); });
  return names;
}

Columns without(Columns names, const Columns& others) {
  std::erase_if(names, [&](const std::string& name) { return has_column(others, name); });
  return names;
}

Columns columns_besides(const OpenTable& file, const Columns& names) {
  const Columns& all = file.layout().columns;
  return without(all, pick(all, file.find(names)));
}

AlignedFiles::AlignedFiles(const Table& table, const Table& released, ReleaseCheck check,
                           const Columns& also)
    : check_(std::move(check)) {
  validate_confidence_level(check_.confidence);
  if (table.weight || released.weight) {
    throw InputError(
        "a table of counts has no rows to pair with released ones; audit the mechanism on it, or "
        "give the table of rows");
  }
  require_same_partitions(table, released);
  const OpenTable own(table);
  const OpenTable other(as_a_reader_sees(released));
  const Columns published_keep = those_in(other, check_.keep);
  if (check_.columns.empty()) {
    check_.columns = columns_besides(other, published_keep);
  }
  if (check_.columns.empty()) {
    other.refuse("has no column besides the kept ones");
  }
  released_ = union_of({check_.columns, published_keep});
  left_out_ = columns_besides(other, released_);
  own_ = union_of(
      {check_.secret, without(check_.keep, published_keep), those_in(own, published_keep), also});
  // Only a count refuses a secret that is spelled in two ways, or a table with no rows.
  static_cast<void>(count(table, check_.secret));
  counts_ = count_aligned(table, own_, other.table(), released_);
}

void AlignedFiles::skip_unseen(const MechanismSpec& spec) {
  Coverage covered = coverage(*counts_, {spec});
  if (covered.seen.size() == 0) {
    throw InputError(compose("{}, nor the value of any other row", covered.first_unseen_as_data));
  }
  unseen_rows_ = covered.unseen.total().count().value();
  counts_ = std::move(covered.seen);
}

Columns AlignedFiles::published(Columns names) const {
  for (std::string& name : names) {
    if (const auto found = std::ranges::find(released_, name); found != released_.end()) {
      name = counts_->columns()[own_.size() + (found - released_.begin())];
    }
  }
  return names;
}

ReleaseAudit AlignedFiles::audit(Coding coding, const CanGive& can_give) const {
  ReleaseCheck renamed = check_;
  renamed.columns = published(check_.columns);
  renamed.keep = published(check_.keep);
  const Columns measured = union_of({renamed.secret, renamed.columns, renamed.keep});
  std::erase_if(coding, [&](const auto& column) { return !has_column(measured, column.first); });

  ReleaseAudit result = audit_release(recode(counts_->select(measured), coding), renamed);
  result.check.columns = check_.columns;
  result.check.keep = check_.keep;
  result.left_out = left_out_;
  result.mismatched_rows = count_mismatches(can_give);
  result.coding = std::move(coding);
  result.unseen_rows = unseen_rows_;
  result.copied_secret = copied_secret(result.rows);
  if (!result.copied_secret.empty() && result.finding == Finding::kWithinNoise) {
    result.finding = Finding::kExcess;
  }
  return result;
}

Columns AlignedFiles::copied_secret(std::uint64_t rows) const {
  Columns copied = check_.secret;
  std::erase_if(copied, [&](const std::string& secret) {
    return std::ranges::none_of(check_.columns, [&](const std::string& column) {
      if (column != secret && rows < kFewestRowsForPatterns) {
        return false;
      }
      const Counts pairs = counts_->select({secret, published({column}).front()});
      return pairs.size() > 1 && std::ranges::all_of(pairs, [](const auto& pair) {
               return pair.first[0] == pair.first[1];
             });
    });
  });
  return copied;
}

/// A kept cell may be published binned or respelled, or be blanked, but in one way only.
std::uint64_t AlignedFiles::count_mismatches(const CanGive& can_give) const {
  const Columns in_both = without(check_.keep, without(check_.keep, own_));
  const auto own = find_columns(counts_->columns(), in_both);
  const auto other = find_columns(counts_->columns(), published(in_both));
  std::uint64_t mismatched = 0;
  std::map<Cells, std::map<Cells, std::uint64_t>> ways;
  for (const auto& [cells, weight] : *counts_) {
    const Cells shown = pick(cells, other);
    if (can_give && !can_give(cells)) {
      mismatched += weight.count().value();
    } else if (!std::ranges::all_of(shown, &std::string::empty)) {
      ways[pick(cells, own)][shown] += weight.count().value();
    }
  }
  for (const auto& [kept, rows_by_way] : ways) {
    std::uint64_t most = 0;
    for (const auto& [shown, rows] : rows_by_way) {
      mismatched += std::min(rows, most);
      most = std::max(rows, most);
    }
  }
  return mismatched;
}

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
  if (spec.separately && check.secret.size() > 1 && !check.bound) {
    throw InputError(
        message("option-required",
                "the mechanism bounds each secret column on its own, so audit the file "
                "for one at a time, with {}",
                option("secret", spec.secret.front())));
  }
  const std::vector<SecretBound> bounds =
      secret_bounds(check.secret, spec.criterion, spec.separately);
  fill(check.columns, spec.columns);
  fill(check.keep, union_of({spec.keep, known_columns(spec)}));
  check.bound = check.bound.value_or(spec.separately ? bounds.front().criterion : spec.criterion);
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
