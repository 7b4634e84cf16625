#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "solver/core/pricer.h"

namespace leakbound {

/// A further limit on a mean over the outputs, of a measure that may have either sign.
struct SideLimit {
  std::function<double(const Sparse& posterior)> measure;
  double most = 0;
  /// A usual size of the measure.
  double size = 1;
};

/// What a master minimises, and its rows besides those of the inputs. Those come in three families,
/// in this order: the region's limits on means, the side limits, and the masses of the values.
struct MasterProblem {
  /// Must outlive it.
  const Source& source;
  Region region;
  std::vector<SideLimit> sides{};
  /// For each value that can be released, what each input costs as that value. Each posterior then
  /// has a value, and those of one value make one output. Without costs, the objective is H(T|U).
  std::vector<std::vector<double>> costs{};
  /// If given, the probability that each value must get.
  std::vector<double> value_masses{};
  /// Whether most outputs give most inputs one same chance, as they do under a confidence.
  bool has_levels = false;

  struct Row {
    double most;
    double size;
    bool is_exact = false;
  };

  [[nodiscard]] std::vector<Row> rows() const;
  /// Where the region's limits on this value's outputs begin among the rows.
  [[nodiscard]] std::size_t first_limit(std::uint32_t value) const;
  /// The entries in those rows, of either sign, per unit of probability.
  [[nodiscard]] Sparse uses(const Sparse& posterior, std::uint32_t value) const;
  [[nodiscard]] double cost(const Sparse& posterior, std::uint32_t value) const;
  /// What one more unit of this output would change the objective by.
  [[nodiscard]] double reduced_cost(const Prices& prices, const Sparse& posterior,
                                    std::uint32_t value = 0) const;
  /// Zero when there are no costs.
  [[nodiscard]] std::uint32_t cheapest_value(const Sparse& posterior) const;
};

/// Gives each infinite cost a price far above the others, so that a search can start from a
/// mechanism that says nothing. The costs should be about 1.
void price_forbidden_moves(std::vector<std::vector<double>>& costs);

}  // namespace leakbound
