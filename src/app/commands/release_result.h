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

/// These two serve every kind of release. `output` is absent when the rows stay in memory.
std::string release_headline(const Release& result, const std::optional<std::string>& output);
Record<Release> rows_record();

std::shared_ptr<const Schema> release_schema();

/// Repeated ids break what a confidence assumes. For such a release, this takes out the notes that
/// state a guarantee for the population, and no longer puts an excess down to sampling noise. A
/// mechanism that the release designed loses its confidence.
void withdraw_population_claims(Released& released);

/// The design's and the release's own warnings follow `warnings`.
Outcome conclude_release(const Host& host, const Released& released, std::vector<Message> warnings);

}  // namespace leakbound::app
