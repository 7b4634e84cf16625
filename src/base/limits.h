#pragma once

#include <cstddef>
#include <cstdint>

// The limits on input, as docs/limits.md states them. One may be raised, but never lowered. The
// one on a row belongs to the grammar of CSV, in table/csv/csv_row.h.

namespace leakbound {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

inline constexpr std::size_t kMaxColumns = 100'000;

/// Different combinations of cells in the columns that are counted together.
inline constexpr std::uint64_t kMaxCombinations = 10'000'000;
/// The size of those combinations, in which even an empty cell counts, since it takes memory too.
inline constexpr std::uint64_t kMaxCombinationBytes = 512 * kMebibyte;
inline constexpr std::uint64_t kLeastCellBytes = 16;

/// A grouped release holds its table in memory, and numbers the rows in 31 bits.
inline constexpr std::uint64_t kMaxHeldRows = 2'000'000'000;

/// Ranking reads the table once for each column.
inline constexpr std::size_t kMaxRankedColumns = 5000;

/// A compressed table may unpack to this size, or to kMaxExpansion times its own if that is more.
inline constexpr std::uint64_t kMaxFreelyUnpackedBytes = std::uint64_t{4096} * kMebibyte;
inline constexpr std::uint64_t kMaxExpansion = 1000;
/// 128 MiB, which is also all that the zstd command unpacks unless it is told otherwise.
inline constexpr int kMaxZstdWindowLog = 27;

/// A mechanism file. Even the longest cell fits in a token with all its bytes escaped.
inline constexpr std::uint64_t kMaxJsonBytes = std::uint64_t{4096} * kMebibyte;
inline constexpr std::uint64_t kMaxJsonTokenBytes = 64 * kMebibyte;
inline constexpr std::size_t kMaxJsonDepth = 32;
/// Those held at once: all but the outputs, the kernel and the counts, and one row of these.
inline constexpr std::uint64_t kMaxJsonValues = 40'000'000;

/// A matrix, zeros included. Those of a file are also held to the limits on combinations.
inline constexpr std::size_t kMaxMatrixCells = 50'000'000;
inline constexpr std::size_t kMaxMatrixFileBytes = 256 * kMebibyte;
inline constexpr std::size_t kMaxMatrixFileRows = 1'000'000;

/// Limits on a weight as written. They admit any double, even printed with all its digits.
inline constexpr std::size_t kMaxWeightDecimals = 1100;
inline constexpr std::size_t kMaxWeightLength = 1200;

}  // namespace leakbound
