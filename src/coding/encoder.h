// What a learned mechanism does to a row before its kernel: plain data, which gives every possible
// row one of a few cells. All of it is whole numbers and comparisons, so no machine and no version
// of any library can give a row another cell. docs/mechanism-file.md has the format.
//
//   a row's text -> a code for each column -> a score from each set of trees -> a cell
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coding/quantity.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// A code is one byte, and so is a cell.
inline constexpr std::size_t kFeatureCodes = 256;
inline constexpr std::size_t kMostLearnedCells = 256;

/// How the cells of one column become codes. The categories have the codes from 1, the ranges
/// between the edges have those after them, and anything else has 0.
struct FeatureColumn {
  std::string name;
  /// As category_key() gives them, in byte order.
  Cells categories{};
  /// Absent for a column of nothing but categories.
  std::optional<QuantityFormat> format{};
  /// Rising. Each is the first value of a range.
  std::vector<double> edges{};

  [[nodiscard]] std::size_t codes() const {
    return 1 + categories.size() + (format ? edges.size() + 1 : 0);
  }
  /// `cell` must be tidied, as the reader leaves it.
  [[nodiscard]] std::uint8_t code_of(std::string_view cell) const;
};

/// What the usual ways to write one category share: the case of ASCII letters, the form of a number
/// and the marker of a missing value make no difference.
std::string category_key(std::string_view cell);

/// A full tree of depth four. The nodes are numbered level by level, so those below node n are
/// 2n + 1 and 2n + 2. A row takes the second when its place in the column is above the threshold.
struct Tree {
  static constexpr std::size_t kDepth = 4;
  static constexpr std::size_t kNodes = 15;
  /// A leaf of this value adds nothing to the score.
  static constexpr int kZeroLeaf = 128;

  std::array<std::uint16_t, kNodes> columns{};
  std::array<std::uint8_t, kNodes> thresholds{};
  std::array<std::uint8_t, kNodes + 1> leaves{};
};

struct Forest {
  /// So that the sum of their leaves fits 16 bits.
  static constexpr std::size_t kMostTrees = 256;

  /// The score that it adds to.
  std::uint16_t score = 0;
  /// For each column, the place of each code. An empty list leaves the codes as they are.
  std::vector<std::vector<std::uint8_t>> places{};
  std::vector<Tree> trees{};
};

/// One step from the scores to a cell. A row goes `above` when its score is above the threshold.
struct CellSplit {
  std::uint16_t score = 0;
  std::int32_t threshold = 0;
  /// The number of a later split, or else minus the number of a cell, counted from 1.
  std::int32_t below = 0;
  std::int32_t above = 0;
};

struct Encoder {
  std::vector<FeatureColumn> columns{};
  std::size_t scores = 0;
  std::vector<Forest> forests{};
  /// A row starts at the first. Without any, there is one cell.
  std::vector<CellSplit> splits{};

  [[nodiscard]] Columns names() const;
  [[nodiscard]] std::size_t cells() const { return splits.size() + 1; }
  /// Counted from 0. `score_at` gives a row's score by its number.
  template <typename ScoreAt>
  [[nodiscard]] std::uint8_t cell_of(const ScoreAt& score_at) const {
    std::int32_t next = splits.empty() ? -1 : 0;
    while (next >= 0) {
      const CellSplit& split = splits[static_cast<std::size_t>(next)];
      next = score_at(split.score) > split.threshold ? split.above : split.below;
    }
    return static_cast<std::uint8_t>(-next - 1);
  }
};

/// Throws InputError unless it gives every row a cell.
void validate(const Encoder& encoder);

/// "c1" for cell 0.
std::string cell_label(std::size_t cell);

namespace detail {

/// What a learned mechanism has beside its kernel.
struct Learned {
  Encoder encoder;
  /// What the kernel calls the column of cells. It holds a digest of the encoder, so that the
  /// certificate and a key's draws belong to that encoder alone.
  std::string cell_column;
  /// The cells and the secrets of the whole table that it was learned from.
  Counts whole_table;
  /// Each of those rows' cells, from trees that had not seen the row. It is never saved.
  std::vector<std::uint8_t> unbiased_cells{};
};

}  // namespace detail

/// The useful columns as the user named them, which for a learned mechanism its encoder reads.
Columns named_useful(const MechanismSpec& spec);

/// `stored` are the counts of a mechanism's certificate. For a learned one they are only the
/// held-out rows, and this gives the cells and the secrets of all its rows in their place.
inline const Counts& whole_design_table(const Counts* stored, const MechanismSpec& spec) {
  return spec.learned ? spec.learned->whole_table : *stored;
}

}  // namespace leakbound
