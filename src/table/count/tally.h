#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "leakbound/counts.h"
#include "table/count/stand_ins.h"
#include "table/count/tuple_budget.h"
#include "table/count/tuple_index.h"
#include "table/count/weight_sum.h"
#include "table/read/pass.h"

namespace leakbound {

struct TallyRules {
  /// For a release: a fraction of a row cannot be drawn.
  bool whole_weights_only = false;
  /// Sees each tuple that a worker numbers, in order of number. An InputError that it throws gets
  /// the file and the line put before it.
  std::function<void(std::size_t worker, const Cells& cells)> on_new_tuple{};
  /// Adds to the table's list of columns whose lookalikes are neither refused nor merged.
  Columns not_categories{};
  TupleLimits limits{};
  /// By name, the columns whose cells matter only through their bins. A tuple may then have another
  /// cell of the same bin in place of the row's own.
  std::map<std::string, BinLimits> bins{};
};

/// A cell of weights as Weight::parse() wants it.
std::string weight_text(const OpenTable& file, std::string_view raw);

/// Counts some columns during a pass. Each worker counts raw bytes by itself, and they become
/// Counts only at the end. A row of weight zero is no occurrence.
class Tally {
 public:
  /// Throws InputError when the columns or the weight column do not fit the file.
  Tally(const OpenTable& file, const Columns& columns, TallyRules rules = {});

  /// The positions to give to run_pass().
  [[nodiscard]] const std::vector<std::size_t>& wanted() const { return wanted_; }

  /// Without a weight column, returns this worker's number for the tuple of each row. The numbers
  /// are valid until its next call.
  std::span<const std::size_t> add(std::size_t worker, const Rows& read);

  /// Runs a pass that does nothing but add(), and returns its counts.
  Counts count_all();
  /// Empties the tally as it goes, so it comes last. Throws InputError when no row occurred, and
  /// for lookalikes that the table refuses.
  [[nodiscard]] Counts counts();

 private:
  /// Aligned so that two workers never share a cache line.
  struct alignas(128) Share {
    TupleIndex index;
    std::vector<WeightSum> sums;
    std::vector<std::size_t> numbers;
    StandIns stand_ins;
    bool saw_a_row = false;
  };

  /// Checks a new tuple and returns its number.
  std::size_t admit(std::size_t worker, const Rows& rows, std::span<const CellSpan> cells);
  void add_weighted(std::size_t worker, const Rows& rows, std::span<const CellSpan> row);
  [[nodiscard]] std::string text_of(std::size_t column, std::string_view raw) const;
  void refuse_lookalikes(const Counts& counts) const;
  void check_fraction(const Rows& rows, const CellSpan& cell) const;

  const OpenTable& file_;
  Counts none_;  // Holds the columns, and has checked them.
  TallyRules rules_;
  std::vector<std::size_t> wanted_;  // The columns, then the weight.
  std::vector<bool> is_category_;
  std::optional<std::size_t> survey_weight_;
  std::vector<Share> shares_;
  TupleBudget budget_{rules_.limits};
};

}  // namespace leakbound
