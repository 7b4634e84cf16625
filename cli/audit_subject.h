#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arguments.h"
#include "certify/certification.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound::cli {

/// The mechanisms, as far as the table lets them be checked, and the rows that they cover.
struct Subject {
  std::vector<std::string> paths;
  std::vector<MechanismSpec> specs;
  std::vector<std::optional<Counts>> design_counts;
  /// From --secret. A matrix has only the one secret, whatever it is called.
  Columns other_secret;
  std::optional<Counts> counts;
  double unseen_rows = 0;
  std::vector<std::string> warnings;
  /// One for each mechanism. Nothing is tried for one that claims no confidence.
  std::vector<Certification> certifications{};
};

/// A matrix has no names of its own, so it takes the first mechanism's.
Counts count_matrix(Arguments arguments, const std::vector<MechanismSpec>& specs,
                    std::vector<std::string>& warnings);

Subject read_subject(const Arguments& arguments);

}  // namespace leakbound::cli
