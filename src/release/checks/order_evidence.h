#pragma once

#include <cstdint>
#include <vector>

namespace leakbound {

/// The natural logarithm of how much better than a shuffle some simple patterns (runs, cycles and
/// drifts) predict the order within each of `sequences`. Values are numbers below `values`.
///
/// It is a likelihood ratio, so on sequences that were shuffled it exceeds ln x with probability at
/// most 1/x, however short they are and however many values they have.
double evidence_of_order(const std::vector<std::vector<std::uint32_t>>& sequences,
                         std::uint32_t values);

}  // namespace leakbound
