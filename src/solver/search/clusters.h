#pragma once

#include <cstddef>
#include <vector>

#include "solver/core/pricer.h"
#include "solver/pricers/line.h"

namespace leakbound {

/// Runs of neighbouring inputs on the line, each standing in for its members in a smaller problem.
class Clusters {
 public:
  /// No cluster crosses one of `cuts`, and clusters are finest near them, where prices bend most.
  Clusters(const Source& source, const Line& line, std::vector<double> cuts);

  /// Splits clusters until there are `count`, or each is one input.
  void refine(std::size_t count);

  /// One input per cluster.
  [[nodiscard]] const Source& coarse() const { return coarse_; }
  /// Masses of clusters, spread over their members in proportion.
  [[nodiscard]] Sparse spread(const Sparse& masses) const;
  /// Masses of inputs, added up by cluster.
  [[nodiscard]] Sparse gathered(const Sparse& masses) const;
  /// Prices for the inputs, interpolated between those of the clusters.
  [[nodiscard]] Prices interpolated(const Prices& prices) const;

 private:
  // A range of positions in the line's order.
  struct Run {
    std::size_t first;
    std::size_t end;
    double coarseness;
  };

  [[nodiscard]] double at(std::size_t rank) const { return line_.position[line_.order[rank]]; }
  [[nodiscard]] std::size_t segment_of(double position) const;
  [[nodiscard]] Run run(std::size_t first, std::size_t end) const;
  void build();

  const Source& source_;
  const Line& line_;
  std::vector<double> cuts_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> cluster_of_;
  Source coarse_;
};

}  // namespace leakbound
