#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/message.h"
#include "leakbound/design.h"

namespace leakbound {

/// A problem restated in categories, so that nothing after it meets a bin or a marker.
struct CodedProblem {
  /// Null when there is no coding, and `counts` are the caller's own.
  std::unique_ptr<const Counts> recoded;
  const Counts& counts;
  Problem problem;
  Coding coding;
  /// What only the cells as they stood could show, for attach_coding().
  std::vector<Message> notes{};
  std::vector<Message> warnings{};
};

/// Throws InputError for coding rules that no table could make fit `problem`.
void validate_coding_rules(const Problem& problem);

/// `counts` must outlive the result.
CodedProblem code_problem(const Counts& counts, const Problem& problem);
CodedProblem code_problem(const Counts&& counts, const Problem& problem) = delete;

/// Stores the coding in the mechanism, and adds what the user should know about the columns.
void attach_coding(const CodedProblem& coded, Design& design);

}  // namespace leakbound
