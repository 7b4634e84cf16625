#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "leakbound/weight.h"

namespace leakbound {

/// Column names, in order.
using Columns = std::vector<std::string>;
/// One cell of text per column.
using Cells = std::vector<std::string>;

/// How often each combination of cells occurs. Only combinations of positive weight are stored,
/// and iteration is in byte order of the cells, whatever the order in which they were added.
class Counts {
 public:
  /// Throws InputError when there is no column or a name repeats.
  explicit Counts(Columns columns);

  void add(const Cells& cells, const Weight& weight = Weight(1));
  /// Adds the counts of another part of the same table, which must have the same columns.
  void merge(const Counts& other);
  /// The counts of some of the columns, in the order given.
  [[nodiscard]] Counts select(const Columns& columns) const;

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] const Weight& total() const { return total_; }
  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  /// Iteration yields pairs of cells and weight.
  [[nodiscard]] auto begin() const { return weights_.begin(); }
  [[nodiscard]] auto end() const { return weights_.end(); }

  bool operator==(const Counts& other) const = default;

 private:
  Columns columns_;
  std::map<Cells, Weight> weights_;
  Weight total_;
};

}  // namespace leakbound
