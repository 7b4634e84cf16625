#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "leakbound/audit.h"

namespace leakbound {

using IntegerMatrix = std::vector<std::vector<std::uint64_t>>;

inline constexpr std::uint64_t kAll = kKernelDenominator;
inline constexpr std::uint64_t kHalf = kAll / 2;
inline constexpr std::uint64_t kQuarter = kAll / 4;

inline std::string label(char letter, std::size_t number) {
  return letter + std::to_string(number);
}

/// Columns "s" and "y", with table[i][j] rows of ("si", "yj").
inline Counts integer_counts(const IntegerMatrix& table) {
  Counts counts({"s", "y"});
  for (std::size_t s = 0; s < table.size(); ++s) {
    for (std::size_t y = 0; y < table[s].size(); ++y) {
      counts.add({label('s', s), label('y', y)}, Weight(table[s][y]));
    }
  }
  return counts;
}

/// Turns "yi" into "uj" with weight kernel[i][j].
inline MechanismSpec spec_of(const IntegerMatrix& kernel, Criterion criterion = {}) {
  MechanismSpec spec;
  spec.secret = {"s"};
  spec.useful = spec.reads = {"y"};
  spec.columns = {"u"};
  spec.criterion = std::move(criterion);
  for (std::size_t u = 0; u < kernel[0].size(); ++u) {
    spec.outputs.push_back({label('u', u)});
  }
  for (std::size_t y = 0; y < kernel.size(); ++y) {
    KernelRow& row = spec.kernel.emplace_back();
    row.input = {label('y', y)};
    for (std::uint32_t u = 0; u < kernel[y].size(); ++u) {
      if (kernel[y][u] > 0) {
        row.outputs.push_back(u);
        row.weights.push_back(kernel[y][u]);
      }
    }
  }
  return spec;
}

/// Keeps one of two values with weight `kept`, and swaps it otherwise.
inline IntegerMatrix noisy_copy(std::uint64_t kept) {
  return {{kept, kAll - kept}, {kAll - kept, kept}};
}

/// Fills in what the criterion needs besides epsilon.
inline Criterion criterion_of(const std::string& name, double epsilon, double alpha = 2) {
  Criterion criterion{.name = name, .epsilon = epsilon};
  if (name == "alpha-lift") {
    criterion.alpha = alpha;
  }
  if (name == "weighted-l1") {
    criterion.max_outputs = 100;
  }
  return criterion;
}

inline std::vector<std::string> measured_criteria() {
  return {"lift", "max-lift", "alpha-lift", "chi2", "l1", "weighted-l1", "ldp", "mi"};
}

}  // namespace leakbound
