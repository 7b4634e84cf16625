// Applying trees to many rows at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "coding/encoder.h"

namespace leakbound {

/// The codes of some rows, as a list for each column.
using CodeColumns = std::vector<std::vector<std::uint8_t>>;

/// What one tree adds to the score of one row. This is the plain way, and add_scores() the quick
/// one.
int leaf_of(const Forest& forest, const Tree& tree, const CodeColumns& codes, std::size_t row);

/// Adds what the forest gives each row to its score.
void add_scores(const Forest& forest, const CodeColumns& codes, std::span<std::int32_t> scores);

/// The cell of each row, counted from 0.
std::vector<std::uint8_t> cells_of(const Encoder& encoder, const CodeColumns& codes);

}  // namespace leakbound
