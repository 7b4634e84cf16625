#include "table/count/tuple_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/uint128.h"
#include "table/csv/csv_index.h"

namespace leakbound {
namespace {

constexpr std::size_t kFirstSlots = 1024;
/// A collision is a mispredicted branch on every row of that tuple, so a small table grows at each.
constexpr std::size_t kMostSparseSlots = 16'384;
/// Set in every hash, so that none marks a free slot.
constexpr std::uint64_t kTaken = std::uint64_t{1} << 63U;

/// A cell's head is handled as whole words whatever its size, since a branch on the size would be
/// mispredicted on most rows. Few cells go beyond it.
using Head = std::array<std::uint64_t, 3>;
constexpr std::size_t kHeadBytes = sizeof(Head);
static_assert(kHeadBytes <= kTextPadding && std::endian::native == std::endian::little);

/// For each size, the masks that clear what follows the cell.
constexpr auto kMasks = [] {
  std::array<Head, kHeadBytes + 1> masks{};
  for (std::size_t size = 0; size < masks.size(); ++size) {
    for (std::size_t byte = 0; byte < size; ++byte) {
      masks[size][byte / 8] |= std::uint64_t{0xff} << (8 * (byte % 8));
    }
  }
  return masks;
}();

Head head_of(const char* bytes, std::size_t size) {
  const Head& masks = kMasks[std::min(size, kHeadBytes)];
  const auto word = [&](std::size_t i) {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes + 8 * i, 8);
    return value & masks[i];
  };
  return {word(0), word(1), word(2)};
}

/// Folds a 128-bit product. The constants are digits of the golden ratio, pi and e.
std::uint64_t mix(std::uint64_t hash, const Head& head, std::size_t size) {
  const Uint128 product = Uint128{head[0] ^ hash ^ 0x9e3779b97f4a7c15U} *
                          ((head[1] ^ 0x243f6a8885a308d3U) + head[2] * 0xb7e151628aed2a6bU);
  return (static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U)) + size;
}

std::uint64_t hash_of(const char* text, std::span<const CellSpan> cells) {
  std::uint64_t hash = 0;
  for (const CellSpan cell : cells) {
    std::size_t done = 0;
    do {
      hash = mix(hash, head_of(text + cell.begin + done, cell.size - done), cell.size);
      done += kHeadBytes;
    } while (done < cell.size);
  }
  return hash | kTaken;
}

constexpr std::size_t words_for(std::size_t size) { return (std::max(size, kHeadBytes) + 7) / 8; }

bool starts_alike(const std::uint64_t* key, const Head& head, std::size_t size) {
  return ((key[0] ^ size) | (key[1] ^ head[0]) | (key[2] ^ head[1]) | (key[3] ^ head[2])) == 0;
}

bool matches(const std::uint64_t* key, const char* text, std::span<const CellSpan> cells) {
  for (const CellSpan cell : cells) {
    if (!starts_alike(key, head_of(text + cell.begin, cell.size), cell.size) ||
        (cell.size > kHeadBytes && std::memcmp(key + 1, text + cell.begin, cell.size) != 0)) {
      return false;
    }
    key += 1 + words_for(cell.size);
  }
  return true;
}

}  // namespace

TupleIndex::TupleIndex() : slots_(kFirstSlots) {}

std::optional<std::size_t> TupleIndex::find(const char* text,
                                            std::span<const CellSpan> cells) const {
  const std::uint64_t hash = hash_of(text, cells);
  for (std::size_t probe = hash;; ++probe) {
    const Slot& slot = slots_[probe & (slots_.size() - 1)];
    if (slot.hash == hash && matches(&keys_[slot.key], text, cells)) [[likely]] {
      return keys_[slot.key - 1];
    }
    if (slot.hash == kFree) {
      return std::nullopt;
    }
  }
}

/// The usual case, as a loop that calls nothing and so keeps a row in registers. It may stop early:
/// at a cell longer than a head, or a tuple that has the hash of another.
template <std::size_t Width>
[[gnu::noinline]] std::size_t TupleIndex::find_short(const char* text, const CellSpan* cells,
                                                     std::span<std::size_t> numbers) const {
  const Slot* const slots = slots_.data();
  const std::uint64_t* const keys = keys_.data();
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t row = 0; row < numbers.size(); ++row, cells += Width) {
    std::array<Head, Width> heads{};
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < Width; ++i) {
      if (cells[i].size > kHeadBytes) [[unlikely]] {
        return row;
      }
      heads[i] = head_of(text + cells[i].begin, cells[i].size);
      hash = mix(hash, heads[i], cells[i].size);
    }
    std::size_t probe = hash & mask;
    for (; slots[probe].hash != (hash | kTaken); probe = (probe + 1) & mask) [[unlikely]] {
      if (slots[probe].hash == kFree) {
        return row;
      }
    }
    const std::uint64_t* const key = keys + slots[probe].key;
    for (std::size_t i = 0; i < Width; ++i) {
      if (!starts_alike(key + i * (1 + words_for(0)), heads[i], cells[i].size)) [[unlikely]] {
        return row;
      }
    }
    numbers[row] = *(key - 1);
  }
  return numbers.size();
}

std::size_t TupleIndex::find_each(const char* text, std::span<const CellSpan> cells,
                                  std::span<std::size_t> numbers) const {
  const std::size_t width = numbers.empty() ? 0 : cells.size() / numbers.size();
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    const CellSpan* const first = cells.data() + row * width;
    if (width == 1) {
      row += find_short<1>(text, first, numbers.subspan(row));
    } else if (width == 2) {
      row += find_short<2>(text, first, numbers.subspan(row));
    } else if (width == 3) {
      row += find_short<3>(text, first, numbers.subspan(row));
    }
    if (row == numbers.size()) {
      break;
    }
    const auto found = find(text, cells.subspan(row * width, width));
    if (!found) {
      return row;
    }
    numbers[row] = *found;
  }
  return numbers.size();
}

std::size_t TupleIndex::insert(const char* text, std::span<const CellSpan> cells) {
  const std::size_t number = size();
  const std::uint64_t hash = hash_of(text, cells);
  while (2 * number >= slots_.size() ||
         (slots_.size() < kMostSparseSlots && slots_[hash & (slots_.size() - 1)].hash != kFree)) {
    grow();
  }
  keys_.push_back(number);
  key_starts_.push_back(keys_.size());
  for (const CellSpan cell : cells) {
    keys_.push_back(cell.size);
    const std::size_t first_word = keys_.size();
    keys_.resize(first_word + words_for(cell.size));
    std::memcpy(&keys_[first_word], text + cell.begin, cell.size);
  }
  place({hash, key_starts_.back()});
  return number;
}

void TupleIndex::grow() {
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.hash != kFree) {
      place(slot);
    }
  }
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
