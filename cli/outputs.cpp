#include "outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/file_kind.h"
#include "io/output_file.h"
#include "leakbound/error.h"
#include "present/curve/curve_file.h"
#include "present/report/file_name.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

namespace fs = std::filesystem;

/// Leaves out what is in memory.
std::vector<std::string> paths_of(const Arguments& arguments,
                                  const std::vector<std::string>& flags) {
  std::vector<std::string> paths;
  for (const std::string& flag : flags) {
    for (const std::string& name : arguments.all(flag)) {
      if (arguments.host().is_file(name)) {
        paths.push_back(name);
      }
    }
  }
  return paths;
}

std::vector<std::pair<std::string, OutputKind>> output_flags(OutputKind main) {
  return {{"--output", main},
          {"--save-mechanism", OutputKind::kMechanism},
          {"--codebook", OutputKind::kTable},
          {"--report", OutputKind::kReport},
          {"--public-report", OutputKind::kReport}};
}

std::vector<std::string> output_paths(const Arguments& arguments) {
  std::vector<std::string> flags;
  for (const auto& [flag, kind] : output_flags(OutputKind::kTable)) {
    flags.push_back(flag);
  }
  return paths_of(arguments, flags);
}

void check_name(const std::string& path, OutputKind kind) {
  switch (kind) {
    case OutputKind::kTable:
      // Only the host knows which formats it can write.
      break;
    case OutputKind::kMechanism:
      if (kind_of_name(path) != FileKind::kText) {
        throw InputError("cannot write a mechanism to " + in_quotes(path) +
                         ": it is JSON, so end the name in .json");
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

/// By any other name than "-", a terminal and /dev/null do not count, since nothing is kept of what
/// they are sent.
bool is_standard_output(const fs::path& path) {
  if (path == kStandardStream) {
    return true;
  }
  struct stat file {};
  struct stat standard {};
  return ::stat(path.c_str(), &file) == 0 && ::fstat(STDOUT_FILENO, &standard) == 0 &&
         file.st_dev == standard.st_dev && file.st_ino == standard.st_ino && !S_ISCHR(file.st_mode);
}

}  // namespace

std::ptrdiff_t files_on_standard_output(const Arguments& arguments) {
  return std::ranges::count_if(output_paths(arguments), is_standard_output);
}

Flag output_flag(const std::string& value, const std::string& help) {
  return {.name = "--output", .value = value, .help = help, .short_name = "-o"};
}

Flag json_flag() { return {"--json", "", "Print one JSON object in place of the summary"}; }

Flag partition_flag() {
  return {"--partition-by", "COLS", "For Parquet: write a folder, partitioned by these columns",
          true};
}

void check_outputs(const Arguments& arguments, OutputKind main) {
  for (const auto& [flag, kind] : output_flags(main)) {
    for (const std::string& path : paths_of(arguments, {flag})) {
      check_name(path, kind);
    }
    if (kind == OutputKind::kReport && arguments.has(flag)) {
      // It gives their checksums, and takes them long after it read what they hold.
      arguments.host().vouch_for(paths_of(arguments, {"TABLE", "--matrix", "--mechanism"}));
    }
  }
  if (files_on_standard_output(arguments) + (arguments.has("--json") ? 1 : 0) > 1) {
    throw InputError("standard output can take only one file, and none with --json");
  }
  const Columns partition_by = arguments.columns("--partition-by");
  if (!partition_by.empty() && paths_of(arguments, {"--output"}).empty()) {
    throw InputError("--partition-by needs --output, the name of a Parquet folder");
  }
  std::vector<std::string> taken =
      paths_of(arguments, {"TABLE", "--mechanism", "--costs", "--matrix", "--key", "--released"});
  for (const std::string& output : output_paths(arguments)) {
    for (const std::string& other : taken) {
      require_distinct(output, other);
    }
    arguments.host().check_output(output,
                                  output == arguments.text("--output") ? partition_by : Columns{});
    // Among those that are taken, "-" means standard input.
    taken.push_back(output == kStandardStream ? "/dev/stdout" : output);
  }
}

void add_output_field(JsonObject& json, const Arguments& arguments) {
  const std::string name = arguments.required("--output");
  if (arguments.host().is_file(name)) {
    json.text("output", name);
  } else {
    json.raw("output", "null");
  }
}

void print_result(const Arguments& arguments, JsonObject json, const std::string& text,
                  const std::vector<std::string>& warnings) {
  std::vector<std::string> all_warnings = warnings;
  report_tables_read(arguments.host(), json, all_warnings);
  json.texts("warnings", all_warnings);
  arguments.host().console().finish(arguments, {json.str(), text, all_warnings});
}

}  // namespace leakbound::cli
