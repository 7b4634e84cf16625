#pragma once

#include <optional>
#include <vector>

#include "app/host/host.h"
#include "certify/later_table.h"
#include "coding/exposed_people.h"
#include "leakbound/commands.h"

namespace leakbound::app {

/// The mechanisms, as far as the table lets them be checked, and the rows that they cover.
struct Subject {
  std::vector<MechanismSpec> specs;
  std::vector<std::optional<Counts>> design_counts;
  /// The secret that the request names. A matrix has only the one secret, whatever it is called.
  Columns other_secret;
  std::optional<Counts> counts;
  double unseen_rows = 0;
  std::vector<Message> warnings;
  /// One for each mechanism. Nothing is tried for one that claims no confidence.
  std::vector<Certification> certifications{};
  /// One for each mechanism: by the counts that it stores, or else by the table's.
  std::vector<std::optional<ExposedPeople>> exposed{};
};

Subject read_subject(const AuditRequest& request, Host& host);

}  // namespace leakbound::app
