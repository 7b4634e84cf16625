#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <vector>

#include "certify/alphabet.h"
#include "leakbound/counts.h"

namespace leakbound::certify {

/// The weight that lies on one numbered tuple, in a unit that makes every weight a whole number.
struct Mass {
  std::uint32_t value = 0;
  mpz_class amount;
};

/// The chance of one numbered tuple. Used for reports, never for the verdict.
struct Chance {
  std::uint32_t value = 0;
  double probability = 0;
};

/// The rows that a mechanism cannot tell apart, because they agree on all that it reads.
struct Input {
  std::uint32_t useful = 0;
  double probability = 0;
  /// Each secret value that occurs with this input, once.
  std::vector<Mass> secrets;
  /// Each target value that occurs with this input, once, with the chance of both together.
  std::vector<Chance> targets;
};

/// A table's joint distribution in exact integers. It points into the counts, which must outlive
/// it.
struct Joint {
  Alphabet secret_values;
  Alphabet useful_values;
  Alphabet input_values;
  /// Indexed as `input_values` numbers them.
  std::vector<Input> inputs{};
  /// Indexed as `secret_values` numbers them; all positive.
  std::vector<mpz_class> secret_mass{};
  mpz_class total{};
  std::size_t target_count = 0;
};

mpq_class exact_weight(const Weight& weight);

/// `reads` must include `useful`. An empty `target` stands for the useful columns. Throws
/// InputError when the counts are empty or lack a column.
Joint make_joint(const Counts& counts, const Columns& secret, const Columns& useful,
                 const Columns& reads, const Columns& target);

}  // namespace leakbound::certify
