#include "table/tuple_index.h"

#include <utility>

namespace leakbound {
namespace {

/// A few values in a large table seldom collide, and a collision is a mispredicted branch.
constexpr std::size_t kFirstSlots = 4096;

}  // namespace

TupleIndex::TupleIndex() : slots_(kFirstSlots) {}

std::size_t TupleIndex::insert(const char* text, std::span<const CellSpan> cells) {
  const std::size_t number = size();
  if (2 * number >= slots_.size()) {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.hash != kFree) {
        place(slot);
      }
    }
  }
  keys_.push_back(number);
  key_starts_.push_back(keys_.size());
  for (const CellSpan cell : cells) {
    keys_.push_back(cell.size);
    const std::size_t first_word = keys_.size();
    keys_.resize(first_word + words_for(cell.size));
    std::memcpy(&keys_[first_word], text + cell.begin, cell.size);
  }
  place({hash_of(text, cells), key_starts_.back()});
  return number;
}

void TupleIndex::place(Slot slot) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t probe = slot.hash & mask;
  while (slots_[probe].hash != kFree) {
    probe = (probe + 1) & mask;
  }
  slots_[probe] = slot;
}

Cells TupleIndex::tuple(std::size_t number, std::size_t width) const {
  Cells cells;
  for (std::size_t word = key_starts_[number]; cells.size() < width;) {
    const std::size_t size = keys_[word];
    cells.emplace_back(reinterpret_cast<const char*>(&keys_[word + 1]), size);
    word += 1 + words_for(size);
  }
  return cells;
}

}  // namespace leakbound
