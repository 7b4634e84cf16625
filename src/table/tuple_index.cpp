#include "table/tuple_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "base/uint128.h"
#include "table/csv_index.h"

namespace leakbound {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
/// Every cell takes at least this many words, so that short cells of any size run the same
/// instructions: a branch on the size would be mispredicted on most rows.
constexpr std::size_t kShortWords = 3;
constexpr std::size_t kShortBytes = kShortWords * kWordBytes;
static_assert(kShortBytes <= kTextPadding && std::endian::native == std::endian::little);

/// A few values in a large table seldom collide, and a collision is a mispredicted branch.
constexpr std::size_t kFirstSlots = 4096;

/// For each size, the masks that clear what follows the cell.
constexpr auto kMasks = [] {
  std::array<std::array<std::uint64_t, kShortWords>, kShortBytes + 1> masks{};
  for (std::size_t size = 0; size < masks.size(); ++size) {
    for (std::size_t byte = 0; byte < size; ++byte) {
      masks[size][byte / kWordBytes] |= std::uint64_t{0xff} << (8 * (byte % kWordBytes));
    }
  }
  return masks;
}();

std::size_t words_for(std::size_t size) {
  return std::max(kShortWords, (size + kWordBytes - 1) / kWordBytes);
}

std::uint64_t load_word(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, kWordBytes);
  return word;
}

/// Folds a 128-bit product. The constants, the fractional digits of the golden ratio and of pi,
/// are not UTF-8, so no valid cell can make a factor zero.
std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  const Uint128 product = Uint128{a ^ 0x9e3779b97f4a7c15U} * (b ^ 0x243f6a8885a308d3U);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

bool same_words(const std::uint64_t* a, const std::uint64_t* b, std::size_t words) {
  return std::memcmp(a, b, words * kWordBytes) == 0;
}

}  // namespace

TupleIndex::TupleIndex() : slots_(kFirstSlots) {}

std::size_t TupleIndex::number(const char* text, std::span<const CellSpan> cells) {
  std::uint64_t hash = 0;
  std::size_t words = 0;
  for (const CellSpan cell : cells) {
    const std::size_t cell_words = words_for(cell.size);
    if (key_.size() < words + 1 + cell_words) [[unlikely]] {
      key_.resize(words + 1 + cell_words);
    }
    const char* bytes = text + cell.begin;
    std::uint64_t* key = &key_[words + 1];
    key_[words] = cell.size;
    const auto& masks = kMasks[std::min<std::size_t>(cell.size, kShortBytes)];
    const std::uint64_t first = key[0] = load_word(bytes) & masks[0];
    const std::uint64_t second = key[1] = load_word(bytes + kWordBytes) & masks[1];
    const std::uint64_t third = key[2] = load_word(bytes + 2 * kWordBytes) & masks[2];
    hash = mix(mix(first, second) + cell.size, hash ^ third);
    for (std::size_t i = kShortWords; i < cell_words; ++i) {
      const std::size_t left = std::min(cell.size - i * kWordBytes, kWordBytes);
      key[i] = load_word(bytes + i * kWordBytes) & kMasks[left][0];
      hash = mix(key[i], hash);
    }
    words += 1 + cell_words;
  }
  for (std::size_t probe = hash;; ++probe) {
    Slot& slot = slots_[probe & (slots_.size() - 1)];
    if (slot.hash == hash && slot.words == words &&
        same_words(&keys_[slot.first_word], key_.data(), words)) {
      return slot.number;
    }
    if (slot.words == 0) {
      return insert(slot, hash, words);
    }
  }
}

std::size_t TupleIndex::insert(Slot& slot, std::uint64_t hash, std::size_t words) {
  slot = {hash, keys_.size(), words, size_};
  keys_.insert(keys_.end(), key_.data(), key_.data() + words);
  if (2 * size_ >= slots_.size()) {
    std::vector<Slot> larger(2 * slots_.size());
    for (const Slot& old : slots_) {
      if (old.words == 0) {
        continue;
      }
      std::size_t probe = old.hash;
      while (larger[probe & (larger.size() - 1)].words != 0) {
        ++probe;
      }
      larger[probe & (larger.size() - 1)] = old;
    }
    slots_.swap(larger);
  }
  return size_++;
}

Cells TupleIndex::decode(std::size_t& word, std::size_t width) const {
  Cells cells;
  while (cells.size() < width) {
    const std::size_t size = keys_[word];
    cells.push_back(unquote({reinterpret_cast<const char*>(&keys_[word + 1]), size}));
    word += 1 + words_for(size);
  }
  return cells;
}

}  // namespace leakbound
