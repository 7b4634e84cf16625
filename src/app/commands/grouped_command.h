// `release` with a group size, whose steps `protect` takes too.
#pragma once

#include <memory>

#include "app/commands/report_files.h"
#include "leakbound/grouped.h"
#include "release/grouped/grouped_release.h"

namespace leakbound::app {

OptionGroup grouping_options();

/// `shared` has the options that every release has, which have been read already.
GroupedRequest read_grouped_request(const Arguments& arguments, const ReleaseRequest& shared);

/// Refuses, before the table is read, what is wrong with the request or with the files it names.
void check_grouped_request(const GroupedRequest& request, Host& host);

/// A grouped release that has been written.
struct ReleasedGroups {
  GroupedRelease made;
  /// Absent when the rows stay in memory.
  std::optional<std::string> output;
  std::optional<std::filesystem::path> groups_file;
  WrittenReports reports;
  /// What suggests that the table was misread, then the release's own.
  std::vector<Message> warnings;
  /// Present when it was asked for, or a report needed it.
  std::optional<Evaluation> evaluation{};
};

/// Releases `table`, which holds the rows of `file`, and commits every output.
ReleasedGroups write_groups(const OpenTable& file, const HeldTable& table, GroupedRequest request,
                            Host& host, bool evaluates = false);

/// A quick attack on `released`, which stands for the table's useful columns.
Evaluation evaluate_quickly(const HeldTable& table, std::vector<HeldColumn> released,
                            unsigned threads, const Host& host);

std::shared_ptr<const Schema> grouped_schema();
Outcome conclude_groups(const Host& host, const ReleasedGroups& released);

}  // namespace leakbound::app
