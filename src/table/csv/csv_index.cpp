// Each block of 64 bytes becomes one 64-bit mask per special character, and the quoted stretches
// follow from a running parity of the quotes, as in simdjson.

#include "table/csv/csv_index.h"

#include <array>
#include <bit>

// Asks for the target that can compress bytes, which Highway 1.0 leaves out by default.
#ifndef HWY_WANT_AVX3_DL
#define HWY_WANT_AVX3_DL
#endif

// Highway compiles this file once per instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/csv/csv_index.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leakbound::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kBlockBytes = 64;
constexpr std::uint64_t kAllBits = ~std::uint64_t{0};
static_assert(kBlockBytes <= kTextPadding && std::endian::native == std::endian::little);

HWY_INLINE std::uint64_t find_in_block(const char* block, char wanted) {
  const hn::CappedTag<std::uint8_t, kBlockBytes> tag;
  const auto pattern = hn::Set(tag, static_cast<std::uint8_t>(wanted));
  std::uint64_t found = 0;
  for (std::size_t i = 0; i < kBlockBytes; i += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block + i));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, pattern), reinterpret_cast<std::uint8_t*>(&bits));
    found |= bits << i;
  }
  return found;
}

/// Moves each bit to the byte that follows it. `carry` links one block to the next.
HWY_INLINE std::uint64_t bytes_after(std::uint64_t bits, std::uint64_t& carry) {
  const std::uint64_t moved = bits << 1U | carry;
  carry = bits >> 63U;
  return moved;
}

HWY_INLINE std::uint64_t running_parity(std::uint64_t bits) {
  for (unsigned shift = 1; shift < kBlockBytes; shift *= 2) {
    bits ^= bits << shift;
  }
  return bits;
}

/// All ones when `bits` is zero.
HWY_INLINE std::uint64_t below_lowest(std::uint64_t bits) { return ~bits & (bits - 1); }

/// Without initial values, so that an array of them costs nothing to make.
struct BlockEnds {
  std::uint64_t cells;
  std::uint64_t rows;
};

struct BlockMasks {
  BlockEnds ends{};
  /// Bytes that show a row not to be simple. The masks mean nothing from the first of them on.
  std::uint64_t trouble = 0;
  std::uint64_t quoted_line_ends = 0;
};

/// What one block must know about the last byte of the block before.
struct Carries {
  std::uint64_t carriage_return = 0;
  std::uint64_t special = 1;  // A quote may open the first cell.
  std::uint64_t closing_quote = 0;
  std::uint64_t in_quotes = 0;  // No bits or all.
};

HWY_INLINE BlockMasks classify(const char* block, char separator, Carries& carries) {
  const std::uint64_t separators = find_in_block(block, separator);
  const std::uint64_t quotes = find_in_block(block, '"');
  const std::uint64_t returns = find_in_block(block, '\r');
  const std::uint64_t feeds = find_in_block(block, '\n');

  const std::uint64_t line_ends =
      returns | (feeds & ~bytes_after(returns, carries.carriage_return));
  const std::uint64_t special = separators | quotes | returns | feeds;
  const std::uint64_t after_special = bytes_after(special, carries.special);
  if ((quotes | carries.in_quotes | carries.closing_quote) == 0) {
    return {{separators | line_ends, line_ends}};
  }
  // Covers each opening quote and what follows it. A doubled quote closes and opens again.
  const std::uint64_t in_quotes = running_parity(quotes) ^ carries.in_quotes;
  carries.in_quotes = 0 - (in_quotes >> 63U);
  const std::uint64_t after_closing = bytes_after(quotes & ~in_quotes, carries.closing_quote);
  return {{(separators | line_ends) & ~in_quotes, line_ends & ~in_quotes},
          (quotes & in_quotes & ~after_special) | (after_closing & ~special),
          line_ends & in_quotes};
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL

/// Writes `base` plus the position of each set bit, then up to 32 stale values.
HWY_INLINE void write_offsets(std::uint64_t bits, std::size_t base, std::uint16_t* out) {
  const hn::Full512<std::uint8_t> bytes;
  const hn::Full512<std::uint16_t> words;
  const hn::Vec512<std::uint8_t> set{_mm512_maskz_compress_epi8(bits, hn::Iota(bytes, 0).raw)};
  const auto offset = hn::Set(words, static_cast<std::uint16_t>(base));
  hn::StoreU(hn::Add(hn::PromoteTo(words, hn::LowerHalf(set)), offset), words, out);
  if (hwy::PopCount(bits) > hn::Lanes(words)) {
    const auto upper = hn::UpperHalf(hn::Half<decltype(bytes)>(), set);
    hn::StoreU(hn::Add(hn::PromoteTo(words, upper), offset), words, out + hn::Lanes(words));
  }
}

#else

/// For each byte value, the positions of its set bits.
alignas(64) constexpr auto kSetBits = [] {
  std::array<std::array<std::uint16_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1) {
      table[byte][i++] = static_cast<std::uint16_t>(std::countr_zero(rest));
    }
  }
  return table;
}();

/// Writes `base` plus the position of each set bit, then up to eight stale values. A table in place
/// of a loop over the bits leaves no branch to mispredict, and makes short cells cost nothing more.
HWY_INLINE void write_offsets(std::uint64_t bits, std::size_t base, std::uint16_t* out) {
  const hn::CappedTag<std::uint16_t, 8> tag;
  auto offset = hn::Set(tag, static_cast<std::uint16_t>(base));
  HWY_UNROLL(8)
  for (unsigned shift = 0; shift < kBlockBytes; shift += 8) {
    const std::uint64_t byte = bits >> shift & 0xffU;
    for (std::size_t i = 0; i < 8; i += hn::Lanes(tag)) {
      hn::StoreU(hn::Add(hn::LoadU(tag, &kSetBits[byte][i]), offset), tag, out + i);
    }
    out += hwy::PopCount(byte);
    offset = hn::Add(offset, hn::Set(tag, 8));
  }
}

#endif

/// The blocks up to the first trouble, with no row end from there on. Returns how many they are.
HWY_INLINE std::size_t classify_blocks(std::string_view text, char separator, BlockEnds* blocks,
                                       std::vector<std::uint16_t>& quoted_line_ends) {
  Carries carries;
  std::size_t count = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += kBlockBytes) {
    BlockMasks masks = classify(text.data() + offset, separator, carries);
    if (text.size() - offset < kBlockBytes) {
      masks.trouble |= kAllBits << (text.size() - offset);
    }
    blocks[count++] = masks.ends;
    for (std::uint64_t rest = masks.quoted_line_ends; rest != 0; rest &= rest - 1) [[unlikely]] {
      quoted_line_ends.push_back(static_cast<std::uint16_t>(offset + std::countr_zero(rest)));
    }
    if (masks.trouble != 0) {
      blocks[count - 1].rows &= below_lowest(masks.trouble);
      break;
    }
  }
  return count;
}

/// The stores here go to addresses that depend on the text, and would
/// hold up the loads of the next block if classifying were in the same loop.
void index_blocks(std::string_view text, char separator, CsvIndex& index) {
  std::array<BlockEnds, kMostIndexedBytes / kBlockBytes> blocks;
  index.quoted_line_ends.clear();
  const std::size_t count = classify_blocks(text, separator, blocks.data(), index.quoted_line_ends);
  std::uint16_t* const cell_ends = index.cell_ends.data();
  std::uint16_t* const row_ends = index.row_ends.data();
  std::size_t cells = 0;
  std::size_t rows = 0;
  for (std::size_t block = 0; block < count; ++block) {
    auto [cell_bits, ends] = blocks[block];
    write_offsets(cell_bits, block * kBlockBytes, cell_ends + cells);

    // Two rows are written whether or not they are there, which spares most blocks a branch.
    std::uint16_t* out = row_ends + rows;
    rows += hwy::PopCount(ends);
    do {
      for (int i = 0; i < 2; ++i, ends &= ends - 1) {
        *out++ = static_cast<std::uint16_t>(cells + hwy::PopCount(cell_bits & (ends ^ (ends - 1))));
      }
    } while (ends != 0);
    cells += hwy::PopCount(cell_bits);
  }
  index.rows = rows;
}

}  // namespace
}  // namespace leakbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leakbound {

HWY_EXPORT(index_blocks);

void index_simple_rows(std::string_view text, char separator, CsvIndex& index) {
  HWY_DYNAMIC_DISPATCH(index_blocks)(text.substr(0, kMostIndexedBytes), separator, index);
}

}  // namespace leakbound
#endif
