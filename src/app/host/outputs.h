#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/host/host.h"

namespace leakbound::app {

enum class OutputKind { kTable, kMechanism, kReport, kCurve };

/// The files that one run will read and write, so that they can be checked before any work is done.
/// A name that is absent, or that of an object in memory, is passed over.
class FilePlan {
 public:
  using Name = std::optional<std::filesystem::path>;

  explicit FilePlan(Host& host) : host_(&host) {}

  /// An input whose checksum a report gives.
  FilePlan& reads_source(const Name& name);
  FilePlan& reads(const Name& name);
  FilePlan& writes(const Name& name, OutputKind kind, const Columns& partition_by = {});

  /// Refuses an output that cannot be created, whose name promises another format, or that is an
  /// input or another output.
  void check() const;

 private:
  struct Output {
    std::string path;
    OutputKind kind;
    Columns partition_by;
  };

  [[nodiscard]] bool is_file(const Name& name) const { return name && host_->is_file(*name); }

  Host* host_;
  std::vector<std::string> sources_;
  std::vector<std::string> inputs_;
  std::vector<Output> outputs_;
  bool has_report_ = false;
  bool partitions_no_file_ = false;
};

/// By any other name than "-", a terminal and /dev/null do not count, since nothing is kept of what
/// they are sent.
bool is_standard_output(const std::filesystem::path& path);

}  // namespace leakbound::app
