#pragma once

#include <memory>

#include "base/message.h"
#include "leakbound/design.h"

namespace leakbound {

/// The first stage of a design. Bins, pools and markers of missing values are fitted to the table,
/// and the problem is restated in the categories that they give, so no later stage deals with them.
struct CodedProblem {
  /// Null when there is no coding, and `counts` are the caller's own.
  std::unique_ptr<const Counts> recoded;
  const Counts& counts;
  Problem problem;
  Coding coding;
  /// What the user should know about the columns, whichever mechanism is found.
  Remarks remarks{};
};

/// `problem` must be valid, and `counts` must outlive the result.
CodedProblem code_problem(const Counts& counts, const Problem& problem);
CodedProblem code_problem(const Counts&& counts, const Problem& problem) = delete;

/// For the design that goes back to the caller: adds the remarks about the table, after those about
/// the mechanism, and spells them all.
void add_table_remarks(const CodedProblem& coded, Design& design);

}  // namespace leakbound
