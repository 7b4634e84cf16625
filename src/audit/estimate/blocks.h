#pragma once

#include <cstdint>
#include <vector>

#include "audit/limits.h"
#include "leakbound/estimate.h"
#include "model/source.h"

namespace leakbound {

/// Inputs that shared outputs tie together, and those outputs. No row crosses from one block to
/// another, so each block's number of rows is known, and each is estimated by itself.
struct Block {
  /// For each input, P(u|x).
  std::vector<Sparse> channel;
  /// For each output, the released rows.
  std::vector<std::uint64_t> released;
  std::uint64_t rows = 0;
};

/// Inputs of one block whose rows are to be counted together.
using InputSet = std::vector<std::uint32_t>;

/// The rows expected of each output, when each input has `rows`.
std::vector<double> expected_outputs(const Block& block, const std::vector<double>& rows);

/// The rows of each input that make the outputs most likely.
std::vector<double> likeliest_rows(const Block& block);

/// An unbiased estimate of a set's rows: the sum, over the released rows, of a score for each
/// output.
struct LinearEstimate {
  /// Whether there is one.
  bool exists = false;
  double rows = 0;
  double variance = 0;
  /// The most that another draw for one row could change it.
  double largest_step = 0;
};

struct LinearFit {
  std::size_t rank = 0;
  /// The best fit to the outputs, which may be negative. Only sums that are identified mean
  /// anything.
  std::vector<double> rows;
  std::vector<LinearEstimate> estimates;
};

/// The estimates of least variance if the inputs have about `likely_rows`.
LinearFit fit_linearly(const Block& block, const std::vector<double>& likely_rows,
                       const std::vector<InputSet>& sets);

/// For each set, the least and greatest share of the block's rows that it can have, when each
/// output's chance is within its limits.
std::vector<Limits> share_ranges(const Block& block, const std::vector<Limits>& outputs,
                                 const std::vector<InputSet>& sets);

/// A release, laid out on its codebook.
struct Blocks {
  std::vector<Block> blocks;
  /// For each block, the kept cells and then the input cells of each of its inputs.
  std::vector<std::vector<Cells>> inputs;
  std::uint64_t unseen_rows = 0;
  /// The first released cells that the codebook lacks.
  Cells first_unseen;
};

/// Throws InputError for a malformed codebook, and for counts that are not whole.
Blocks split_into_blocks(const Counts& released, const Codebook& codebook);

}  // namespace leakbound
