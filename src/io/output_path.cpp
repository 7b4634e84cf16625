#include "io/output_path.h"

#include <fmt/format.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "base/file_error.h"
#include "base/text.h"
#include "io/input_file.h"
#include "io/linux.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;

/// Whether `folder` is one of those above `path`, which need not exist.
bool lies_inside(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(folder, error)) {
    return false;
  }
  fs::path above =
      fs::weakly_canonical(fs::absolute(follow_links(path).value_or(path), error), error);
  while (above.has_relative_path()) {
    above = above.parent_path();
    if (fs::equivalent(above, folder, error)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void fail_to_write(const fs::path& path, int code) {
  const std::string cause =
      code == ENOENT ? "its folder does not exist" : std::generic_category().message(code);
  const std::string message =
      fmt::format("cannot write {}: {}",
                  path == kStandardStream ? "to standard output" : in_quotes(path.native()), cause);
  for (const int bad_name : {ENOENT, ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP, EACCES, EROFS}) {
    if (code == bad_name) {
      refuse_name(code, message);
    }
  }
  throw Error(message);
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::optional<fs::path> follow_links(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    if (holds_open_streams(fs::canonical(folder_of(path), error))) {
      return std::nullopt;
    }
    path = folder_of(path) / fs::read_symlink(path, error);
  }
  return path;
}

void require_distinct(const fs::path& output, const fs::path& input) {
  std::error_code error;
  bool same = false;
  const fs::path written = output == kStandardStream ? "/dev/stdout" : output;
  const fs::path read = input == kStandardStream ? "/dev/stdin" : input;
  if (output == kStandardStream || fs::exists(written, error)) {
    same = (fs::is_regular_file(written, error) || fs::is_directory(written, error)) &&
           fs::equivalent(written, read, error);
  } else {
    const fs::path first = follow_links(output).value_or(output);
    const fs::path second = follow_links(read).value_or(read);
    same = first.filename() == second.filename() &&
           fs::equivalent(folder_of(first), folder_of(second), error);
  }
  if (same) {
    throw InputError(fmt::format("the output {} would overwrite {}; choose another name",
                                 in_quotes(output.native()), input_name(input)));
  }
  if (lies_inside(written, read)) {
    throw InputError(fmt::format("the output {} would lie inside {}; choose a name outside it",
                                 in_quotes(output.native()), input_name(input)));
  }
  if (lies_inside(read, written)) {
    throw InputError(fmt::format("the output {} is a directory that holds {}; choose another name",
                                 in_quotes(output.native()), input_name(input)));
  }
}

}  // namespace leakbound
