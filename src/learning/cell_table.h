// What the rows to design on say about the cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "certify/held_out.h"
#include "leakbound/matrix.h"

namespace leakbound {

/// A kernel here is a Matrix with a row for each input and a column for each output. An input is a
/// cell, or with observed access a cell and a secret value.
struct CellTable {
  std::size_t cells = 1;
  bool is_observed = false;
  /// The rows of each cohort in each cell. A cohort is a secret value, within one value of any
  /// given columns.
  Matrix by_cohort{};
  /// The secret value of each cohort.
  std::vector<std::size_t> secret_of{};
  std::size_t secrets = 0;
  /// The rows of each input in each class of the target.
  Matrix by_class{};

  CellTable(std::size_t cell_count, std::vector<std::size_t> cohort_secrets, std::size_t classes,
            bool observed);

  [[nodiscard]] std::size_t cohorts() const { return by_cohort.size(); }
  [[nodiscard]] std::size_t inputs() const { return by_class.size(); }
  [[nodiscard]] std::size_t input_of(std::size_t cell, std::size_t cohort) const {
    return is_observed ? cell * secrets + secret_of[cohort] : cell;
  }

  void add_row(std::size_t cell, std::size_t cohort, std::size_t of_class);
  /// Renumbers the classes, so it comes after the last row.
  void drop_empty_classes();

  /// P(cell | cohort). A cohort of few rows is drawn towards the table as a whole.
  [[nodiscard]] Matrix cell_chances() const;
  /// The rows of each output in each class.
  [[nodiscard]] Matrix classes_by_output(const Matrix& kernel) const;
  /// I(T;U)
  [[nodiscard]] double bits_kept(const Matrix& kernel) const;
  /// For the test: `rows` are those of each cohort in each cell.
  [[nodiscard]] std::vector<HeldOutRows> under(const Matrix& kernel, const Matrix& rows) const;
};

}  // namespace leakbound
