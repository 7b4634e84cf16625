#pragma once

#include <cstdint>
#include <vector>

#include "solver/assignment/move_costs.h"
#include "solver/master/column_generation.h"

namespace leakbound {

/// Assigns inputs to a fixed list of outputs at the least cost, under several bounds at once. An
/// output is a sum of allowed posteriors, which the master finds as it does for information.
class ValueSearch {
 public:
  struct Task {
    const MoveCosts& costs;
    /// The size of a usual cost.
    double typical = 1;
    /// If given, each input's own output. A block then releases only those of its own inputs.
    std::vector<std::uint32_t> own_outputs{};
    /// With those: whether each output must get the probability of the inputs that own it.
    bool keeps_masses = false;
    /// Otherwise: the outputs that may be used.
    std::vector<std::uint32_t> outputs{};
  };

  /// A large source is divided into blocks that meet the bounds alone. `source` must outlive it.
  ValueSearch(const Source& source, Regions regions);

  /// Returns the masses of each output. It uses a forbidden move only if it found no way around
  /// it. A later call, even with other costs, starts from the posteriors that this one used.
  Mixture minimise(const Task& task, Budget& budget);

  /// No mechanism in the stated region costs less, with the outputs of the last task. It is zero
  /// when there are several blocks.
  [[nodiscard]] double least_cost(const Task& task, Budget& budget) const;

 private:
  struct Block {
    Sparse part;
    Source source;
    std::vector<std::uint32_t> outputs{};
    Mixture basis{};
    Prices prices{};
  };

  void divide(const Sparse& part);
  [[nodiscard]] static MasterProblem problem_of(const Block& block, const Task& task,
                                                const Region& region);

  const Source& source_;
  Regions regions_;
  std::vector<Block> blocks_;
};

}  // namespace leakbound
