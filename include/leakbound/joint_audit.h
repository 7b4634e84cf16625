#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/audit.h"
#include "leakbound/message.h"

namespace leakbound {

/// A table's rows, divided by whether some mechanisms can be applied to them.
struct Coverage {
  /// The rows that every mechanism has a kernel row for.
  Counts seen;
  Counts unseen;
  /// Names the first value that has none. Empty when there is no such value.
  std::string first_unseen{};
  detail::Message first_unseen_as_data{};
};

/// `counts` must have all that the mechanisms read. Its cells are returned uncoded.
Coverage coverage(const Counts& counts, const std::vector<MechanismSpec>& specs);

struct JointOptions {
  /// By default, every column that is a secret of any of the mechanisms.
  Columns secret{};
  /// A bound on all the outputs together. No mechanism claims one.
  std::optional<Criterion> bound{};
  /// The order of "alpha-lift". By default that of `bound`, or of the first mechanism that has one.
  std::optional<double> alpha{};
};

/// What a reader learns who sees one person's row in each of several releases.
struct JointAudit {
  Columns secret;
  /// The columns that any of the mechanisms keeps, unless they are secret.
  Columns keep;
  /// The combinations of kept cells and outputs that can occur.
  std::size_t outputs = 0;
  /// The order at which "alpha-lift" was measured.
  double alpha = kDefaultAlpha;
  /// What the outputs add to `keep`.
  Disclosure disclosure{};
  /// As in an Audit. The survey weight is the first that a mechanism names.
  std::optional<Disclosure> whole_row{};
  std::optional<Disclosure> weighted{};
  /// Whether the options' bound holds, if they have one. Decided as an Audit's is.
  std::optional<bool> holds{};
};

/// The mechanisms draw independently, so one that is listed twice stands for two releases without a
/// key. Each codes the cells in its own way; where those ways differ, a secret or kept column has
/// the categories that they make together. Throws InputError as audit() does, and when the
/// combinations are too many to list.
JointAudit audit_jointly(const Counts& counts, const std::vector<MechanismSpec>& specs,
                         const JointOptions& options = {});

}  // namespace leakbound
