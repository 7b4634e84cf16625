#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/report_files.h"

namespace leakbound::app {

/// A release that has been written.
struct Released {
  const ReleaseRequest* request;
  Mechanism mechanism;
  /// The design, when this run made one.
  std::optional<Found> found;
  Release release;
  /// Absent when the rows stay in memory.
  std::optional<std::string> output;
  WrittenReports reports;
};

std::shared_ptr<const Schema> release_schema();

/// The design's and the release's own warnings follow `warnings`.
Outcome conclude_release(const Host& host, const Released& released, std::vector<Message> warnings);

}  // namespace leakbound::app
