#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// Finds the kernel row for a row of a table. The spec must outlive it. All `cells` are coded, and
/// begin with those of spec.reads.
class KernelLookup {
 public:
  explicit KernelLookup(const MechanismSpec& spec);

  [[nodiscard]] std::optional<std::size_t> find(const Cells& cells) const;
  /// Throws InputError where find() gives nothing.
  [[nodiscard]] std::size_t row_for(const Cells& cells) const;
  /// Why find() gives nothing, naming the column to blame where there is one.
  [[nodiscard]] std::string describe_unseen(const Cells& cells) const;

 private:
  [[nodiscard]] Cells input_of(const Cells& cells) const;

  const MechanismSpec& spec_;
  std::map<Cells, std::size_t> rows_;
};

}  // namespace leakbound
