// Several bounds at once. Each is on some secret, among the rows that share some known cells, under
// some weighting, and perhaps together with one output of earlier releases. The source then lists
// the lifts of all of them one after another, after a first that is always 1.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/source.h"
#include "solver/regions/region.h"

namespace leakbound {

struct Several {
  struct Part {
    /// What it asks of the lifts of its own secret.
    Region region{};
    std::vector<double> prior{};
    /// For each of its secret values: where the source has the lift, and the chance of the earlier
    /// output, which is 1 if there is none. Their product is P(output | s) / P(u).
    std::vector<std::uint32_t> places{};
    std::vector<double> earlier_chances{};
    /// Whether it is about all the rows as they stand, so that an output is as likely here as
    /// there.
    bool is_whole_table = false;
    /// For a mean: the first of `levels` that it counts towards, and its weight in that mean. A
    /// bound on pairs has a level for each, in the order (0, 1), (0, 2), (1, 2) and so on.
    std::uint32_t first_limit = 0;
    double share = 1;

    /// Gives the lifts of its own secret, from those of the source. Returns the output's chance
    /// here as a multiple of its chance in the table, which may be zero.
    double own_lifts(std::span<const double> all, std::vector<double>& own) const;
  };

  std::vector<Part> parts;
  /// The limits on means over the outputs.
  std::vector<double> levels{};
  /// Under "weighted-l1" each output has those limits to itself.
  bool limits_each_output = false;

  [[nodiscard]] bool allows(std::span<const double> lifts, double probability) const;
  /// As Region::uses().
  [[nodiscard]] Sparse uses(std::span<const double> lifts) const;
  /// A box on the source's lifts that seems to lie within all the parts. It is only for a start,
  /// whose outputs are tested.
  [[nodiscard]] Region likely_inner_box() const;
  /// Makes room for the output that says nothing, which earlier releases can leave within the
  /// margins of a search. `slack` is relative.
  void admit_silence(double slack);
};

}  // namespace leakbound
