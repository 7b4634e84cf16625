#pragma once

#include <cstddef>
#include <map>

#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Finds the kernel row for a row of a table. The spec must outlive it.
class KernelLookup {
 public:
  explicit KernelLookup(const MechanismSpec& spec);

  /// `cells` begin with those of spec.reads. Throws InputError when the kernel has no row for them,
  /// naming the column to blame where there is one.
  [[nodiscard]] std::size_t row_for(const Cells& cells) const;

 private:
  [[noreturn]] void refuse(const Cells& input) const;

  const MechanismSpec& spec_;
  std::map<Cells, std::size_t> rows_;
};

}  // namespace leakbound
