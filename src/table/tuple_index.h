#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "leakbound/counts.h"
#include "table/csv_row.h"

namespace leakbound {

/// Numbers tuples of cells from zero, in order of first sight. It compares raw bytes, so a quoted
/// and an unquoted spelling get two numbers, and it allocates only for a tuple that is new.
class TupleIndex {
 public:
  TupleIndex();

  /// `cells` lie in `text`, which has kTextPadding after it.
  std::size_t number(const char* text, std::span<const CellSpan> cells);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Every tuple, unquoted, from number zero on.
  template <class Visit>
  void for_each(std::size_t width, Visit visit) const {
    for (std::size_t number = 0, word = 0; number < size_; ++number) {
      visit(number, decode(word, width));
    }
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    std::size_t first_word = 0;
    std::size_t words = 0;  // Zero in a free slot.
    std::size_t number = 0;
  };

  std::size_t insert(Slot& slot, std::uint64_t hash, std::size_t words);
  /// Reads the key at `word`, and moves `word` past it.
  Cells decode(std::size_t& word, std::size_t width) const;

  /// Open addressing, with a power of two of slots.
  std::vector<Slot> slots_;
  /// A key is, for each cell, its size and then its bytes, padded with zeros to whole words.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> key_;
  std::size_t size_ = 0;
};

}  // namespace leakbound
