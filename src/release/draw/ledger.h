#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "release/route/router.h"

namespace leakbound {

/// What a release has drawn.
struct Drawn {
  /// By line.
  std::vector<std::uint64_t> rows;
  std::uint64_t unseen_rows = 0;
  /// The covered rows, by line and secret. Empty when the table lacks the secret.
  std::map<std::pair<std::uint32_t, Cells>, std::uint64_t> groups;
};

/// Counts draws at the cost of one increment: each kind of row has a slot for each line of its
/// route. One thread's.
class Ledger {
 public:
  struct Slot {
    std::uint64_t rows = 0;
    std::uint32_t line = 0;
  };
  /// A kind of row, and where its slots begin. It stays in place.
  using Entry = std::pair<const RowKind, std::size_t>;

  explicit Ledger(const Routes& routes) : routes_(routes) {}

  const Entry& admit(RowKind kind);
  /// Valid until the next admit().
  Slot* slots() { return slots_.data(); }

  void add_to(Drawn& drawn) const;

 private:
  const Routes& routes_;
  std::map<RowKind, std::size_t> kinds_;
  std::vector<Slot> slots_;
};

/// Nothing when `drawn` has no groups.
std::optional<Realised> measure_groups(const Drawn& drawn, const Routes& routes);

}  // namespace leakbound
