#pragma once

#include <cstddef>
#include <cstdint>

// The limits on input, as docs/limits.md states them. One may be raised, but never lowered. Those
// on a row and on columns belong to the grammar of CSV, in table/csv_row.h.

namespace leakbound {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

/// Different combinations of cells in the columns that are counted together.
inline constexpr std::uint64_t kMaxCombinations = 10'000'000;
/// The size of those combinations, in which even an empty cell counts, since it takes memory too.
inline constexpr std::uint64_t kMaxCombinationBytes = 512 * kMebibyte;
inline constexpr std::uint64_t kLeastCellBytes = 16;

/// A compressed table may unpack to this size, or to kMaxExpansion times its own if that is more.
inline constexpr std::uint64_t kMaxFreelyUnpackedBytes = std::uint64_t{4096} * kMebibyte;
inline constexpr std::uint64_t kMaxExpansion = 1000;
/// 128 MiB, which is also all that the zstd command unpacks unless it is told otherwise.
inline constexpr int kMaxZstdWindowLog = 27;

}  // namespace leakbound
