#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound::certify {

/// The exact value of each distinct cell of `column`. Throws InputError for a cell that is no
/// plain decimal, which is how the reader leaves a survey weight.
std::map<std::string, Weight> read_survey_weights(const Counts& counts, const std::string& column);

/// The rows that share one secret value.
struct SecretRows {
  std::uint64_t number = 0;
  /// By input: what its rows weigh together, when the heaviest row of the table weighs 1.
  std::map<std::uint32_t, long double> weights;
  /// The same for the squares of the rows' weights. Empty when every row weighs 1.
  std::map<std::uint32_t, long double> squares;
  /// The inputs that anyone with this secret value can have.
  std::vector<bool> is_possible;
};

/// A table as a sample of a population, under one weighting.
struct Sample {
  bool is_weighted = false;
  std::uint64_t rows = 0;
  /// In byte order of the secret's cells.
  std::vector<SecretRows> secrets;
  /// For each useful column, if there are several: a number for each input's cell, from 0.
  std::vector<std::vector<std::uint32_t>> cells;
};

/// What a mechanism can be given: the columns that it reads, and each tuple of them that it takes.
struct Inputs {
  Columns reads;
  std::vector<Cells> tuples;
  /// Those of the columns that are useful.
  Columns useful;
};

/// The most inputs times secret values.
inline constexpr std::size_t kMostSampleCells = 5'000'000;

/// The rows as they stand, then under the survey weights if any is positive. Throws InputError for
/// fractional counts, for a row that is none of the inputs, and past the limit above.
std::vector<Sample> samples_of(const Counts& counts, const Columns& secret, const Inputs& inputs,
                               const std::optional<std::string>& survey_weight);

}  // namespace leakbound::certify
