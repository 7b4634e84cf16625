#include "outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include "console.h"
#include "leakbound/error.h"
#include "table/output_file.h"
#include "table_flags.h"

namespace leakbound::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> paths_of(const Arguments& arguments, const std::vector<std::string>& flags) {
  std::vector<fs::path> paths;
  for (const std::string& flag : flags) {
    for (const std::string& path : arguments.all(flag)) {
      paths.emplace_back(path);
    }
  }
  return paths;
}

std::vector<fs::path> output_paths(const Arguments& arguments) {
  return paths_of(arguments, {"--output", "--save-mechanism", "--codebook"});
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

std::ptrdiff_t files_on_standard_output(const Arguments& arguments) {
  return std::ranges::count_if(output_paths(arguments), is_standard_output);
}

}  // namespace

Flag output_flag(const std::string& value, const std::string& help) {
  return {.name = "--output", .value = value, .help = help, .short_name = "-o"};
}

Flag json_flag() { return {"--json", "", "Print one JSON object in place of the summary"}; }

void check_outputs(const Arguments& arguments) {
  if (files_on_standard_output(arguments) + (arguments.has("--json") ? 1 : 0) > 1) {
    throw InputError("standard output can take only one file, and none with --json");
  }
  std::vector<fs::path> taken =
      paths_of(arguments, {"TABLE", "--mechanism", "--costs", "--matrix", "--key", "--released"});
  for (const fs::path& output : output_paths(arguments)) {
    for (const fs::path& other : taken) {
      require_distinct(output, other);
    }
    // Among those that are taken, "-" means standard input.
    taken.push_back(output == kStandardStream ? "/dev/stdout" : output);
    // Opening a pipe only to close it would tell its reader that nothing is coming.
    if (std::error_code ignored; !fs::is_fifo(output, ignored)) {
      const OutputFile trial(output);
    }
  }
}

void print_result(const Arguments& arguments, JsonObject json, const std::string& text,
                  const std::vector<std::string>& warnings) {
  std::vector<std::string> all_warnings = warnings;
  report_tables_read(json, all_warnings);
  print_warnings(all_warnings);
  if (arguments.has("--json")) {
    print(json.texts("warnings", all_warnings).str() + '\n');
  } else if (files_on_standard_output(arguments) > 0) {
    // The summary tells of the secret, and must not end up inside a release.
    print_to_stderr(text);
  } else {
    print(text);
  }
}

}  // namespace leakbound::cli
