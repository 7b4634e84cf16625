#pragma once

#include <cstdint>
#include <vector>

namespace leakbound {

/// How many rows of one partition hold one value.
struct PartitionCell {
  std::uint64_t partition = 0;
  std::uint64_t value = 0;
  std::uint64_t rows = 0;
};

/// The natural logarithm of how much better than a random deal some lumpy deals predict which
/// partition holds which value, within each of `strata`. Cells may repeat. The numbers of the
/// partitions and values must not depend on the deal.
///
/// It is a likelihood ratio, so for rows that were dealt at random it exceeds ln x with probability
/// at most 1/x, whatever the number and the sizes of the partitions and the values.
double evidence_of_partitioning(std::vector<std::vector<PartitionCell>> strata);

}  // namespace leakbound
