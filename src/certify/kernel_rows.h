#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "coding/recoder.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Whether any input has more than one output.
bool draws_at_random(const MechanismSpec& spec);

/// Finds the kernel row for the uncoded cells of a table. It points into the spec.
class KernelRows {
 public:
  /// Throws InputError unless `columns` has all that the mechanism reads.
  KernelRows(const MechanismSpec& spec, const Columns& columns);

  /// Null for a value that the mechanism has never seen, or that fits none of its bins.
  [[nodiscard]] const KernelRow* find(const Cells& cells) const;
  /// Says that the mechanism has never seen these cells.
  [[nodiscard]] std::string describe_unseen(const Cells& cells) const;

 private:
  const MechanismSpec* spec_;
  std::vector<std::size_t> positions_;
  Recoder recoder_;
  std::map<Cells, const KernelRow*> rows_;
};

}  // namespace leakbound
