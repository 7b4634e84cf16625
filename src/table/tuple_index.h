#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "base/uint128.h"
#include "leakbound/counts.h"
#include "table/csv_index.h"
#include "table/csv_row.h"

namespace leakbound {

/// Numbers tuples of cells from zero, in order of insertion. It compares raw bytes, so a quoted and
/// an unquoted spelling get two numbers. All tuples must have as many cells, and lie in a text with
/// kTextPadding after it. Looking up runs once per row, so it is inline and allocates nothing.
class TupleIndex {
 public:
  TupleIndex();

  [[nodiscard]] std::optional<std::size_t> find(const char* text,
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

  /// Numbers a tuple that find() did not know.
  std::size_t insert(const char* text, std::span<const CellSpan> cells);

  /// The tuple with that number, as it was in the text.
  [[nodiscard]] Cells tuple(std::size_t number, std::size_t width) const;
  [[nodiscard]] std::size_t size() const { return key_starts_.size(); }

 private:
  static constexpr std::uint64_t kFree = 0;
  /// A cell's head is handled as whole words whatever its size, since a branch on the size would be
  /// mispredicted on most rows. Few cells go beyond it.
  using Head = std::array<std::uint64_t, 3>;
  static constexpr std::size_t kHeadBytes = sizeof(Head);
  static_assert(kHeadBytes <= kTextPadding && std::endian::native == std::endian::little);

  /// For each size, the masks that clear what follows the cell.
  static constexpr auto kMasks = [] {
    std::array<Head, kHeadBytes + 1> masks{};
    for (std::size_t size = 0; size < masks.size(); ++size) {
      for (std::size_t byte = 0; byte < size; ++byte) {
        masks[size][byte / 8] |= std::uint64_t{0xff} << (8 * (byte % 8));
      }
    }
    return masks;
  }();

  struct Slot {
    std::uint64_t hash = kFree;
    std::size_t key = 0;
  };

  static Head head_of(const char* bytes, std::size_t size) {
    const Head& masks = kMasks[std::min(size, kHeadBytes)];
    const auto word = [&](std::size_t i) {
      std::uint64_t value = 0;
      std::memcpy(&value, bytes + 8 * i, 8);
      return value & masks[i];
    };
    return {word(0), word(1), word(2)};
  }

  /// Folds a 128-bit product. The constants are digits of the golden ratio, pi and e.
  static std::uint64_t mix(std::uint64_t hash, const Head& head) {
    const Uint128 product = Uint128{head[0] ^ hash ^ 0x9e3779b97f4a7c15U} *
                            ((head[1] ^ 0x243f6a8885a308d3U) + head[2] * 0xb7e151628aed2a6bU);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }

  static std::uint64_t hash_of(const char* text, std::span<const CellSpan> cells) {
    std::uint64_t hash = 0;
    for (const CellSpan cell : cells) {
      std::size_t done = 0;
      do {
        hash = mix(hash, head_of(text + cell.begin + done, cell.size - done)) + cell.size;
        done += kHeadBytes;
      } while (done < cell.size);
    }
    return hash | std::uint64_t{1} << 63U;  // Never kFree.
  }

  static std::size_t words_for(std::size_t size) { return (std::max(size, kHeadBytes) + 7) / 8; }

  static bool matches(const std::uint64_t* key, const char* text, std::span<const CellSpan> cells) {
    for (const CellSpan cell : cells) {
      const Head head = head_of(text + cell.begin, cell.size);
      if (((key[0] ^ cell.size) | (key[1] ^ head[0]) | (key[2] ^ head[1]) | (key[3] ^ head[2])) !=
          0) {
        return false;
      }
      if (cell.size > kHeadBytes && std::memcmp(key + 1, text + cell.begin, cell.size) != 0) {
        return false;
      }
      key += 1 + words_for(cell.size);
    }
    return true;
  }

  void place(Slot slot);

  /// Open addressing, with a power of two of slots.
  std::vector<Slot> slots_;
  /// Each tuple's number and then its key: for each cell, its size and its bytes padded with zeros.
  std::vector<std::uint64_t> keys_;
  std::vector<std::size_t> key_starts_;
};

}  // namespace leakbound
