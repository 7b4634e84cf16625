#include "store/table_for.h"

#include <set>

#include "base/text.h"
#include "leakbound/error.h"
#include "leakbound/estimate.h"
#include "model/columns.h"
#include "model/several_bounds.h"
#include "store/encoder_json.h"
#include "table/count/count_for_bins.h"
#include "table/read/open_table.h"
#include "table/read/remote_source.h"
#include "table/read/respelling.h"

namespace leakbound {
namespace {

/// Gathers the values of some columns, each once.
class Values {
 public:
  void add(const std::string& column, const Cells& cells) {
    values_[column].insert(cells.begin(), cells.end());
  }

  /// `row` may be longer than `columns`.
  void add_row(const Columns& columns, const Cells& row) {
    for (std::size_t i = 0; i < columns.size() && i < row.size(); ++i) {
      values_[columns[i]].insert(row[i]);
    }
  }

  /// An empty cell in a release is a blanked one, and never a way to write another.
  void add_blanks() {
    for (auto& [column, values] : values_) {
      values.emplace();
    }
  }

  void forget(const std::string& column) { values_.erase(column); }

  /// Leaves out plain text, and the kinds of value whose spellings the user wants kept apart.
  [[nodiscard]] Table told_to(Table table) const {
    for (const auto& [column, values] : values_) {
      for (const std::string& value : values) {
        const auto meaning = meaning_of(value);
        if (meaning &&
            (meaning->kind == Meaning::Kind::kNumber ? table.numbers : table.spellings) ==
                Lookalikes::kRefuse) {
          table.internal.known_values[column].push_back(value);
          // The column is now read as categories, and no longer as numbers to be binned.
          std::erase(table.internal.decimal_comma_columns, column);
        }
      }
    }
    return table;
  }

 private:
  std::map<std::string, std::set<std::string>> values_;
};

/// A table reads one column as weights. A second would be taken as it is written, commas and all.
void require_one_survey_weight(const std::vector<MechanismSpec>& specs) {
  std::set<std::string> names;
  for (const MechanismSpec& spec : specs) {
    if (spec.survey_weight) {
      names.insert(*spec.survey_weight);
    }
  }
  if (names.size() > 1) {
    throw InputError("the mechanisms have different survey weights, " +
                     describe_cells({names.begin(), names.end()}) +
                     ", so they cannot be checked together; audit each by itself");
  }
}

/// Gives the table a column of the mechanism's cells.
void add_cells(Table& table, const std::shared_ptr<const detail::Learned>& learned) {
  if (const RemoteSource* remote = remote_source_of(table)) {
    if (!has_column(remote->columns(), learned->cell_column)) {
      const std::vector<std::size_t> positions = OpenTable(table).find(learned->encoder.names());
      table.source = remote->with_cells(encoder_json(learned->encoder), learned->cell_column,
                                        positions, table.exact_text);
    }
    return;
  }
  table.internal.learned.push_back(learned);
  for (const FeatureColumn& column : learned->encoder.columns) {
    if (table.source && column.format && column.format->decimal_mark == ',') {
      table.internal.decimal_comma_columns.push_back(column.name);
    }
  }
}

}  // namespace

Table table_for(Table table, const std::vector<MechanismSpec>& specs) {
  require_one_survey_weight(specs);
  for (const MechanismSpec& spec : specs) {
    if (spec.learned) {
      add_cells(table, spec.learned);
    }
    Values values;
    for (const KernelRow& row : spec.kernel) {
      values.add_row(spec.reads, row.input);
    }
    for (const MechanismSpec& earlier : spec.after) {
      for (const KernelRow& row : earlier.kernel) {
        values.add_row(earlier.reads, row.input);
      }
    }
    for (const auto& [name, coding] : spec.coding) {
      if (!coding.kind.empty() || !coding.merged.empty()) {
        table.not_categories.push_back(name);
      }
      if (coding.kind.empty()) {
        values.add(name, coding.pooled);
        values.add(name, coding.missing);
        values.add(name, coding.merged);
        continue;
      }
      // Bins read every spelling, but only one decimal mark.
      values.forget(name);
      if (coding.decimal_mark == ',' && table.source) {
        table.internal.known_values.erase(name);
        table.internal.decimal_comma_columns.push_back(name);
      }
    }
    if (spec.survey_weight) {
      table.survey_weight = spec.survey_weight;
      table.not_categories.push_back(*spec.survey_weight);
    }
    table = values.told_to(std::move(table));
  }
  return table;
}

Table table_for(Table table, const MechanismSpec& spec, const Counts& design_counts) {
  Values values;
  const Columns sampled = union_of({spec.secret, spec.given});
  for (const auto& [cells, weight] : whole_design_table(&design_counts, spec).select(sampled)) {
    values.add_row(sampled, cells);
  }
  for (const auto& [name, coding] : spec.coding) {
    if (!coding.kind.empty()) {
      values.forget(name);
    }
  }
  return values.told_to(std::move(table));
}

Table table_for(Table released, const Codebook& book) {
  Values values;
  for (const CodebookEntry& entry : book.entries) {
    values.add_row(book.keep, entry.kept);
    values.add_row(book.columns, entry.output);
  }
  values.add_blanks();
  // The codebook says which cells are different.
  released.not_categories = union_of({book.keep, book.columns});
  released.keep_empty_rows = released.keep_empty_rows.value_or(true);
  return values.told_to(std::move(released));
}

Table released_table_for(Table released, const MechanismSpec& spec) {
  if (!released.source) {
    return released;
  }
  Values values;
  for (const KernelRow& row : spec.kernel) {
    values.add_row(spec.reads, row.input);
  }
  for (const std::string& name : spec.columns) {
    values.forget(name);
  }
  for (const Cells& output : spec.outputs) {
    values.add_row(spec.columns, output);
  }
  values.add_blanks();
  // Two spellings of one output must be refused, and never merged: they could carry the secret.
  released.not_categories.clear();
  return values.told_to(std::move(released));
}

Counts count_for_audit(const Table& table, const MechanismSpec& spec) {
  return count_for_bins(OpenTable(table_for(table, {spec})), audited_columns(spec), spec.coding);
}

Counts count_for_problem(const Table& table, const Problem& problem, bool whole_weights_only) {
  const std::vector<MechanismSpec> earlier = earlier_releases(problem.after);
  TallyRules rules{.whole_weights_only = whole_weights_only};
  for (const auto& [name, bins] : problem.coding.bins) {
    rules.not_categories.push_back(name);
  }
  for (const MechanismSpec& spec : earlier) {
    rules.bins.merge(limits_of(spec.coding));
  }
  std::erase_if(rules.bins,
                [&](const auto& column) { return problem.coding.bins.contains(column.first); });
  return count_for_bins(OpenTable(table_for(table, earlier)), counted_columns(problem),
                        problem.coding, rules);
}

Counts count_for_estimate(const Table& released, const Codebook& codebook) {
  return count(table_for(released, codebook), union_of({codebook.keep, codebook.columns}));
}

}  // namespace leakbound
