#include "io/output_file.h"

#include <sys/stat.h>

#include <cstdio>

#include "io/linux.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{1} << 16U;
constexpr std::size_t kSyncBytes = std::size_t{8} << 20U;

/// Returns false, with errno set, when it fails. `from` may keep its name too.
bool rename_if_new(const char* from, const char* to) {
  if (::link(from, to) == 0) {
    return true;
  }
  if (errno != EPERM && errno != EOPNOTSUPP && errno != ENOSYS) {
    return false;
  }
  // Without hard links, there is a moment between the look and the rename.
  if (struct stat old{}; ::lstat(to, &old) == 0) {
    errno = EEXIST;
    return false;
  }
  return std::rename(from, to) == 0;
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
      fail_to_write(path_, errno);
    }
    return;
  }
  struct stat old {};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) {
    fail_to_write(path_, errno);
  }
  const auto destination = follow_links(path_);
  if (!destination || (exists && !S_ISREG(old.st_mode))) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
    if (!file_.is_open()) {
      fail_to_write(path_, errno);
    }
    return;
  }
  // A rename would get past the write protection of the old file.
  if (exists && ::access(path_.c_str(), W_OK) != 0) {
    fail_to_write(path_, errno);
  }
  destination_ = *destination;
  open_temporary(exists || readers == Readers::kOwnerOnly ? 0600 : 0666);
  if (exists && readers == Readers::kUsual) {
    copy_permissions(destination_, file_.number());
  }
}

OutputFile::OutputFile(OutputFile&& other) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::open_temporary(unsigned mode) {
  file_ = open_unnamed(folder_of(destination_), mode);
  if (file_.is_open()) {
    return;
  }
  Temporary name(destination_);
  file_ = Descriptor(::open(name.path(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file_.is_open()) {
    fail_to_write(path_, errno);
  }
  temporary_ = std::move(name);
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() <= kBufferBytes) {
    buffer_ += bytes;
    return;
  }
  write_unbuffered(bytes);
}

void OutputFile::write_unbuffered(std::string_view bytes) {
  write_through(buffer_);
  buffer_.clear();
  write_through(bytes);
  // Starts the disk on a large file now, so that commit() has little left to wait for. Any failure
  // shows again there.
  unsynced_bytes_ += bytes.size();
  if (unsynced_bytes_ >= kSyncBytes && !is_direct()) {
    start_syncing(file_);
    unsynced_bytes_ = 0;
  }
}

void OutputFile::write_through(std::string_view bytes, bool is_last) {
  const std::string packed = compressor_ ? compressor_->pack(bytes, is_last) : "";
  if (!file_.write_all(compressor_ ? std::string_view(packed) : bytes)) {
    fail_to_write(path_, errno);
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
    fail_to_write(path_, errno);
  }
  finished_ = true;
}

Descriptor OutputFile::read_back() const {
  return is_direct() ? Descriptor() : Descriptor(::fcntl(file_.number(), F_DUPFD_CLOEXEC, 0));
}

bool OutputFile::link_as(const char* name) const {
  if (name_file(file_, name)) {
    return true;
  }
  if (errno != EEXIST) {
    fail_to_write(path_, errno);
  }
  return false;
}

void OutputFile::commit() {
  finish();
  if (is_direct()) {
    return;
  }
  if (!temporary_.has_name()) {
    if (commit_if_new()) {
      return;
    }
    // A link cannot replace a file, so the file takes a temporary name first.
    Temporary name(destination_);
    if (!link_as(name.path())) {
      fail_to_write(path_, EEXIST);
    }
    temporary_ = std::move(name);
  }
  if (::close(file_.disown()) != 0 || std::rename(temporary_.path(), destination_.c_str()) != 0) {
    fail_to_write(path_, errno);
  }
  temporary_.disown();
  try_to_sync(folder_of(destination_));
}

bool OutputFile::commit_if_new() {
  finish();
  if (is_direct()) {
    return false;
  }
  if (!temporary_.has_name()) {
    if (!link_as(destination_.c_str())) {
      return false;
    }
  } else if (!rename_if_new(temporary_.path(), destination_.c_str())) {
    if (errno != EEXIST) {
      fail_to_write(path_, errno);
    }
    return false;
  }
  file_ = Descriptor();
  temporary_ = Temporary();
  try_to_sync(folder_of(destination_));
  return true;
}

}  // namespace leakbound
