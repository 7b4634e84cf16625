#pragma once

#include <string>
#include <vector>

#include "audit/evaluate/evaluation.h"
#include "base/message.h"
#include "leakbound/report.h"
#include "release/grouped/grouped_release.h"

namespace leakbound::reporting {

struct GroupedSubject {
  const GroupedRelease& made;
  /// The table's file, if it has one.
  std::filesystem::path table;
  /// What suggests that the table was misread.
  std::vector<Message> doubts;
  detail::ReleaseRecord record;
  const Evaluation& evaluation;
};

/// The page, in its confidential or its public form.
std::string grouped_report(const GroupedSubject& subject, bool is_public);

}  // namespace leakbound::reporting
