#include "table/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "base/file_error.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{1} << 16U;
constexpr std::size_t kSyncBytes = std::size_t{8} << 20U;
constexpr int kMostLinks = 40;

[[noreturn]] void fail(const fs::path& path, int code) {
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

/// Where the links from `path` end, whether or not a file is there. Nothing when they pass through
/// /proc, as /dev/stdout does: that names an open stream, whose file must not be replaced.
std::optional<fs::path> follow_links(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    if (fs::canonical(folder_of(path), error).native().starts_with("/proc/")) {
      return std::nullopt;
    }
    path = folder_of(path) / fs::read_symlink(path, error);
  }
  return path;
}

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

fs::path temporary_name(const fs::path& destination) {
  std::random_device random;
  return folder_of(destination) / fmt::format(".leakbound-{:08x}{:08x}.tmp", random(), random());
}

std::string link_to(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.number());
}

/// A file without a name vanishes with the process, so even a kill leaves nothing behind.
Descriptor open_unnamed([[maybe_unused]] const fs::path& folder, [[maybe_unused]] unsigned mode) {
#ifdef O_TMPFILE
  Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (file.is_open() && ::access(link_to(file).c_str(), F_OK) == 0) {
    return file;
  }
#endif
  return {};
}

/// Makes a rename survive a power cut. Not every file system can, and the file is in place anyway.
void try_to_sync(const fs::path& folder) {
  const Descriptor file(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (file.is_open()) {
    ::fsync(file.number());
  }
}

}  // namespace

OutputFile::OutputFile(fs::path path, Readers readers, Compression compression)
    : path_(std::move(path)), compressor_(Compressor::make(compression)) {
  if (path_.empty()) {
    throw InputError("the name of the output file is empty");
  }
  if (path_ == kStandardStream) {
    file_ = Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    if (!file_.is_open()) {
      fail(path_, errno);
    }
    return;
  }
  struct stat old {};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) {
    fail(path_, errno);
  }
  const auto destination = follow_links(path_);
  if (!destination || (exists && !S_ISREG(old.st_mode))) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
    if (!file_.is_open()) {
      fail(path_, errno);
    }
    return;
  }
  // A rename would get past the write protection of the old file.
  if (exists && ::access(path_.c_str(), W_OK) != 0) {
    fail(path_, errno);
  }
  destination_ = *destination;
  open_temporary(exists || readers == Readers::kOwnerOnly ? 0600 : 0666);
  if (exists && readers == Readers::kUsual) {
    // The old mode must not open the file to another group. Where the file system has no modes,
    // these calls fail harmlessly.
    const bool same_group = ::fchown(file_.number(), static_cast<uid_t>(-1), old.st_gid) == 0;
    ::fchmod(file_.number(), old.st_mode & (same_group ? 0777U : 0707U));
  }
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      destination_(std::move(other.destination_)),
      temporary_(std::exchange(other.temporary_, {})),
      file_(std::move(other.file_)),
      compressor_(std::move(other.compressor_)),
      buffer_(std::move(other.buffer_)),
      unsynced_bytes_(other.unsynced_bytes_),
      finished_(other.finished_) {}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

void OutputFile::open_temporary(unsigned mode) {
  file_ = open_unnamed(folder_of(destination_), mode);
  if (file_.is_open()) {
    return;
  }
  fs::path name = temporary_name(destination_);
  file_ = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file_.is_open()) {
    fail(path_, errno);
  }
  temporary_ = std::move(name);
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() <= kBufferBytes) {
    buffer_ += bytes;
    return;
  }
  write_through(buffer_);
  buffer_.clear();
  write_through(bytes);
#ifdef SYNC_FILE_RANGE_WRITE
  // Starts the disk on a large file now, so that commit() has little left to wait for. Any failure
  // shows again there.
  unsynced_bytes_ += bytes.size();
  if (unsynced_bytes_ >= kSyncBytes && !is_direct()) {
    ::sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unsynced_bytes_ = 0;
  }
#endif
}

void OutputFile::write_through(std::string_view bytes, bool is_last) {
  const std::string packed = compressor_ ? compressor_->pack(bytes, is_last) : "";
  if (!file_.write_all(compressor_ ? packed : bytes)) {
    fail(path_, errno);
  }
}

void OutputFile::finish() {
  if (finished_) {
    return;
  }
  write_through(buffer_, true);
  buffer_.clear();
  if (is_direct()) {
    file_ = Descriptor();
  } else if (::fsync(file_.number()) != 0) {
    fail(path_, errno);
  }
  finished_ = true;
}

void OutputFile::commit() {
  finish();
  if (is_direct()) {
    return;
  }
  if (temporary_.empty()) {
    // A link cannot replace a file, so the file takes a temporary name first.
    fs::path name = temporary_name(destination_);
    if (::linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) !=
        0) {
      fail(path_, errno);
    }
    temporary_ = std::move(name);
  }
  if (::close(file_.disown()) != 0 || std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    fail(path_, errno);
  }
  temporary_.clear();
  try_to_sync(folder_of(destination_));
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
