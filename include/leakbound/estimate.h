#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "leakbound/mechanism.h"

namespace leakbound {

/// One way in which a true value can be released.
struct CodebookEntry {
  Cells kept;
  Cells output;
  /// The cells of `Codebook::inputs`.
  Cells input;
  /// P(input | kept, output) on the table that the mechanism was designed on, or 0 if unknown.
  double probability = 0;
  /// P(output | kept, input)
  double release_probability = 0;

  bool operator==(const CodebookEntry& other) const = default;
};

/// What an analyst needs of a mechanism. It discloses P(S|y), and so is not for publication.
struct Codebook {
  Columns keep;
  /// The released columns that tell the outputs apart.
  Columns columns;
  Columns useful;
  /// The useful columns, followed by the secret ones if entries are given for each secret value.
  Columns inputs;
  /// Whether the release probabilities average over the secret, as it was on the design's table.
  bool depends_on_table = false;
  std::vector<CodebookEntry> entries{};

  bool operator==(const Codebook& other) const = default;
};

/// What Mechanism::save_codebook() writes.
Codebook codebook_of(const Mechanism& mechanism);
/// Of the kernel alone, so it is true of any table. With observed access, its inputs have the
/// secret.
Codebook codebook_of(const MechanismSpec& spec);
/// Throws InputError for a malformed file.
Codebook read_codebook(const std::filesystem::path& path);

struct EstimateOptions {
  /// The kept and useful columns whose values are counted. By default the useful ones.
  Columns columns{};
  /// The chance that an interval covers its frequency. At least 0.5.
  double confidence = 0.95;
  /// Leaves out the rows whose output the codebook lacks, instead of refusing them.
  bool skip_unseen = false;
};

/// One value's share of the rows that were released.
struct Frequency {
  Cells value;
  double share = 0;
  /// The confidence interval.
  double lower = 0;
  double upper = 0;
  /// Whether the outputs' frequencies determine this one, whatever they are.
  bool identified = true;
  /// The shares that explain the outputs equally well. Both equal `share` when it is identified.
  double range_lowest = 0;
  double range_highest = 0;
};

struct Estimate {
  Columns columns;
  std::uint64_t rows = 0;
  std::uint64_t unseen_rows = 0;
  /// The number of the codebook's inputs, and the rank of P(U|Y). Both leave out the inputs that
  /// no released row is tied to, whose frequency is zero.
  std::size_t inputs = 0;
  std::size_t rank = 0;
  /// False when no table is likely to give these outputs, as with another mechanism's codebook.
  bool fits = true;
  /// In byte order of the values.
  std::vector<Frequency> frequencies{};
};

/// Counts the codebook's `keep` and `columns` in a release, as the codebook spells them. For a
/// release of counts, set the table's `weight` to "count".
Counts count_for_estimate(const Table& released, const Codebook& codebook);

/// Recovers the frequencies in the table behind a release, which need not be the design's table.
/// `released` has whole counts of the codebook's `keep` and `columns`.
Estimate estimate(const Counts& released, const Codebook& codebook,
                  const EstimateOptions& options = {});

/// Writes the counted columns and the fields of each Frequency as CSV. A failure leaves any old
/// file whole.
void save_estimate(const Estimate& estimate, const std::filesystem::path& path);

}  // namespace leakbound
