#pragma once

#include <memory>
#include <vector>

#include "leakbound/coding.h"

namespace leakbound {

/// Turns the cells of some columns into their categories. Safe to share between threads.
class Recoder {
 public:
  /// Ignores the parts of `coding` that are for other columns.
  Recoder(const Coding& coding, const Columns& columns);

  /// Throws InputError, naming the column and the cell, for a cell that fits no bin.
  [[nodiscard]] Cells apply(Cells cells) const;

 private:
  class Column;
  std::vector<std::shared_ptr<const Column>> columns_;  // Null for one that stands as it is.
};

/// Throws InputError for a coding that fit_coding() could not have made.
void validate_coding(const Coding& coding);

}  // namespace leakbound
