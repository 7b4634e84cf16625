#include "app/host/outputs.h"

#include <sys/stat.h>

#include "base/text.h"
#include "io/file_kind.h"
#include "leakbound/error.h"
#include "present/curve/curve_file.h"
#include "present/report/report_files.h"

namespace leakbound::app {
namespace {

void check_name(const std::string& path, OutputKind kind) {
  switch (kind) {
    case OutputKind::kTable:
      // Only the host knows which formats it can write.
      break;
    case OutputKind::kMechanism:
      if (names_other_table_format(path)) {
        throw InputError(message(
            "wrong-ending", "cannot write a mechanism to {}: it is JSON, so end the name in .json",
            in_quotes(path)));
      }
      break;
    case OutputKind::kReport:
      require_page_name(path);
      break;
    case OutputKind::kCurve:
      static_cast<void>(curve_format(path));
      break;
  }
}

}  // namespace

bool is_standard_output(const std::filesystem::path& path) {
  if (path == kStandardStream) {
    return true;
  }
  struct stat file {};
  struct stat standard {};
  return ::stat(path.c_str(), &file) == 0 && ::fstat(STDOUT_FILENO, &standard) == 0 &&
         file.st_dev == standard.st_dev && file.st_ino == standard.st_ino && !S_ISCHR(file.st_mode);
}

FilePlan& FilePlan::reads_source(const Name& name) {
  if (is_file(name)) {
    sources_.push_back(*name);
  }
  return reads(name);
}

FilePlan& FilePlan::reads(const Name& name) {
  if (is_file(name)) {
    inputs_.push_back(*name);
  }
  return *this;
}

FilePlan& FilePlan::writes(const Name& name, OutputKind kind, const Columns& partition_by) {
  has_report_ = has_report_ || (name && kind == OutputKind::kReport);
  if (is_file(name)) {
    outputs_.push_back({*name, kind, partition_by});
  } else if (!partition_by.empty()) {
    partitions_no_file_ = true;
  }
  return *this;
}

void FilePlan::check() const {
  int printed = host_->console().prints_json() ? 1 : 0;
  for (const Output& output : outputs_) {
    check_name(output.path, output.kind);
    printed += is_standard_output(output.path) ? 1 : 0;
  }
  if (has_report_) {
    // A report gives their checksums, and takes them long after it has read what they hold.
    host_->vouch_for(sources_);
  }
  if (printed > 1) {
    throw InputError(message("standard-output-taken",
                             "standard output can take only one file, and none with {}",
                             option("json")));
  }
  if (partitions_no_file_) {
    throw InputError(message("option-needs-another", "{} needs {}, the name of a Parquet folder",
                             option("partition-by"), option("output")));
  }
  std::vector<std::string> taken = inputs_;
  for (const Output& output : outputs_) {
    for (const std::string& other : taken) {
      require_distinct(output.path, other);
    }
    // The host checks a mechanism's name too, and so cannot refuse this ending.
    if (output.kind == OutputKind::kTable && ending_of(output.path) == ".json") {
      throw InputError(message(
          "wrong-ending",
          "cannot write a table to {}: tables are not written as JSON, so end the name in .csv",
          in_quotes(output.path)));
    }
    host_->check_output(output.path, output.partition_by);
    // Among those that are taken, "-" means standard input.
    taken.push_back(output.path == kStandardStream ? "/dev/stdout" : output.path);
  }
}

}  // namespace leakbound::app
