// A table that is read whole, and divided into the rows to design on and those to hold out.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "leakbound/learn.h"
#include "model/held_column.h"

namespace leakbound {

struct SplitTable {
  std::size_t rows = 0;
  std::vector<HeldColumn> useful{};
  /// These two are coded. A target of amounts is cut into classes, by the rows to design on.
  std::vector<HeldColumn> secret{};
  HeldColumn target{};
  Coding coding{};
  /// The values of the secret, and the cohorts: each pair of a given and a secret value that
  /// occurs.
  Combinations secrets{};
  Combinations cohorts{};
  /// For a target of amounts, that of each row. Otherwise empty.
  std::vector<std::optional<double>> amounts{};

  /// Both in the table's order. A person's other rows are in neither when one of theirs is held
  /// out.
  std::vector<std::uint32_t> design_rows{};
  std::vector<std::uint32_t> held_out_rows{};
  /// For each of `design_rows`. A person's rows share a fold.
  std::vector<std::uint8_t> folds{};
  /// The rows whose id an earlier row has too.
  std::size_t repeated_id_rows = 0;

  /// Whether the first class is the empty cell, beside at least two real ones.
  [[nodiscard]] bool has_unlabelled_rows() const {
    return amounts.empty() && target.values->size() > 2 && (*target.values)[0].empty();
  }
};

/// `problem` must be valid for learning. Which rows are held out depends only on their positions
/// and ids. A hash of a row's own cells would send equal rows the same way, and those that were
/// held out would then be no sample of the population.
SplitTable split_table(const Table& table, const Problem& problem,
                       const std::optional<std::string>& id);

}  // namespace leakbound
