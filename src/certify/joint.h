#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound::certify {

/// Numbers the distinct tuples that rows have at some positions, in order of first appearance. It
/// points into the rows, which must outlive it.
class Alphabet {
 public:
  explicit Alphabet(std::vector<std::size_t> positions);
  /// An alphabet of whole rows.
  static Alphabet of_width(std::size_t width);

  /// The number of the row's tuple, which equals the old size() when the tuple is new.
  std::uint32_t add(const Cells& row);
  /// Looks up a tuple given on its own, not within a row.
  [[nodiscard]] std::optional<std::uint32_t> find(const Cells& tuple) const;

  [[nodiscard]] Cells tuple(std::uint32_t number) const;
  [[nodiscard]] std::size_t size() const { return first_rows_.size(); }

 private:
  std::vector<std::size_t> positions_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<const Cells*> first_rows_;
};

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
