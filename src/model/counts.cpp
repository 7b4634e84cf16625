#include "leakbound/counts.h"

#include <fmt/core.h>

#include <set>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {

Counts::Counts(Columns columns) : columns_(std::move(columns)) {
  if (columns_.empty()) {
    throw InputError("name at least one column to count");
  }
  std::set<std::string_view> seen;
  for (const std::string& name : columns_) {
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("the column {} is named twice", in_quotes(name)));
    }
  }
}

void Counts::add(const Cells& cells, const Weight& weight) {
  if (cells.size() != columns_.size()) {
    throw InputError(fmt::format("the row {} does not have one cell for each of the columns {}",
                                 describe_cells(cells), describe_cells(columns_)));
  }
  if (weight == Weight()) {
    return;
  }
  // The total overflows first, so a failure changes nothing.
  total_ += weight;
  weights_[cells] += weight;
}

void Counts::merge(const Counts& other) {
  if (other.columns_ != columns_) {
    throw InputError(fmt::format("counts of {} cannot be merged into counts of {}",
                                 describe_cells(other.columns_), describe_cells(columns_)));
  }
  total_ += other.total_;
  for (const auto& [cells, weight] : other.weights_) {
    weights_[cells] += weight;
  }
}

Counts Counts::select(const Columns& columns) const {
  Counts selected(columns);
  const std::vector<std::size_t> positions = find_columns(columns_, columns);
  for (const auto& [cells, weight] : weights_) {
    selected.weights_[pick(cells, positions)] += weight;
  }
  selected.total_ = total_;
  return selected;
}

}  // namespace leakbound
