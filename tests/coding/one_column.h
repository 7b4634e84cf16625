#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "coding/recoder.h"
#include "leakbound/coding.h"

namespace leakbound {

/// A table of the one column "x".
inline Counts column_of(const Cells& cells) {
  Counts counts({"x"});
  for (const std::string& cell : cells) {
    counts.add({cell});
  }
  return counts;
}

inline Counts weighted_column(const std::vector<std::pair<std::string, std::uint64_t>>& cells) {
  Counts counts({"x"});
  for (const auto& [cell, rows] : cells) {
    counts.add({cell}, Weight(rows));
  }
  return counts;
}

inline CodingRules binned(BinRule rule) { return {.bins = {{"x", std::move(rule)}}}; }

inline Cells edges_of(const Counts& counts, const CodingRules& rules) {
  return fit_coding(counts, rules).at("x").edges;
}

inline std::string category(const Coding& coding, const std::string& cell) {
  return Recoder(coding, {"x"}).apply({cell}).front();
}

}  // namespace leakbound
