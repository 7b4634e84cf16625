#pragma once

#include "leakbound/design.h"
#include "learning/kernel_search.h"
#include "learning/scores.h"

namespace leakbound {

/// How a learned design came out.
struct LearnedOutcome {
  const SplitTable& table;
  const TestedBound& bound;
  const ScoredGroups& groups;
  /// Whether the test passed only a blend with a constant output that keeps less than half.
  bool is_mostly_noise = false;
  std::size_t cells = 0;
  std::size_t most_outputs = 0;
};

/// Adds the figures, the notes and the warnings of a learned design.
void add_learned_remarks(const LearnedOutcome& outcome, Design& design);

}  // namespace leakbound
