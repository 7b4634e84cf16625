#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/host/outputs.h"
#include "leakbound/problem.h"

namespace leakbound::app {

/// `table`, told that binned columns hold quantities and not categories.
Table told_of(Table table, const CodingRules& rules);
/// The same, and which column holds the survey weights.
Table told_of(Table table, const Problem& problem);

/// `others`, and before them what suggests that the table is being misread. It opens the table, and
/// so can fail: ask before any output is committed.
std::vector<Message> table_warnings(const Table& table, std::vector<Message> others = {});

/// Where the counts come from, for a command that needs no rows: a table or a matrix.
class Input {
 public:
  /// A matrix has no names of its own, so it takes `secret` and `useful`.
  Input(Host& host, const Table& table, const FilePlan::Name& matrix, const Columns& secret,
        const Columns& useful);

  /// The counts are fit only for the bins of `rules`.
  [[nodiscard]] Counts count(const Columns& columns, const CodingRules& rules = {}) const;
  /// The columns of `problem`, read as its earlier releases read them.
  [[nodiscard]] Counts count(const Problem& problem) const;
  /// `others`, and before them what suggests that the input is being misread.
  [[nodiscard]] std::vector<Message> warnings(std::vector<Message> others = {}) const;

  /// For a matrix, this has only the number of threads.
  [[nodiscard]] const Table& table() const { return table_; }
  /// The name of the table or of the matrix.
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }
  [[nodiscard]] bool is_matrix() const { return matrix_.has_value(); }

 private:
  Host* host_;
  std::filesystem::path name_;
  Table table_;
  std::optional<Counts> matrix_;
};

}  // namespace leakbound::app
