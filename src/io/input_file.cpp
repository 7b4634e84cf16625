#include "io/input_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <cstdlib>
#include <system_error>

#include "base/file_error.h"
#include "base/text.h"
#include "io/file_kind.h"
#include "io/linux.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kCopyBytes = std::size_t{256} << 10U;
/// Two writes within one tick of the clock leave the same time on a file, so its start counts too.
constexpr std::size_t kFingerprintBytes = 4096;

std::string cannot_read(const fs::path& path, std::string_view cause) {
  return fmt::format("cannot read {}: {}", input_name(path), cause);
}

std::string last_error() { return std::generic_category().message(errno); }

bool is_standard_input(const fs::path& path) {
  return path == kStandardStream || path == "/dev/stdin";
}

struct stat status_of(const Descriptor& file, const fs::path& path) {
  struct stat status {};
  if (::fstat(file.number(), &status) != 0) {
    throw Error(cannot_read(path, last_error()));
  }
  return status;
}

Descriptor open_for_reading(const fs::path& path) {
  Descriptor file(is_standard_input(path) ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) {
    const int code = errno;
    refuse_name(code, cannot_read(path, last_error()));
  }
  return file;
}

InputFile save_stream(const fs::path& path, const Spool::Check& check) {
  const Descriptor stream = open_for_reading(path);
  Spool spool(path, check);
  std::string buffer(kCopyBytes, '\0');
  for (ssize_t count = 0; (count = ::read(stream.number(), buffer.data(), buffer.size())) != 0;) {
    if (count > 0) {
      spool.write({buffer.data(), static_cast<std::size_t>(count)});
    } else if (errno == EAGAIN) {
      // Some programs hand over a pipe that does not block.
      pollfd readable{stream.number(), POLLIN, 0};
      ::poll(&readable, 1, -1);
    } else if (errno != EINTR) {
      throw InputError(cannot_read(path, last_error()));
    }
  }
  return std::move(spool).finish();
}

}  // namespace

std::string input_name(const fs::path& path) {
  const std::string& text = path.native();
  if (text.starts_with('<') && text.ends_with('>')) {
    return printable(std::string_view(text).substr(1, text.size() - 2));
  }
  return path == kStandardStream ? "standard input" : in_quotes(text);
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return is_standard_input(path) || fs::is_fifo(path, ignored) || fs::is_socket(path, ignored);
}

void refuse_changed(const fs::path& path) {
  throw InputError(
      fmt::format("{} changed while it was being read, if only in its name, links or permissions; "
                  "run this again when nothing is changing it, or on a copy",
                  input_name(path)));
}

InputFile::InputFile(fs::path path, const Spool::Check& check) : path_(std::move(path)) {
  if (is_stream(path_)) {
    *this = save_stream(path_, check);
    return;
  }
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) {
    const int code = errno;
    refuse_name(code, cannot_read(path_, last_error()));
  }
  if (!S_ISREG(status.st_mode)) {
    throw InputError(
        cannot_read(path_, S_ISDIR(status.st_mode) ? why_not_folder(path_) : "it is a device"));
  }
  file_ = open_for_reading(path_);
  opened_ = stamp();
}

InputFile::InputFile(fs::path path, Descriptor file)
    : path_(std::move(path)), file_(std::move(file)), opened_(stamp()) {}

InputFile::Stamp InputFile::stamp() const {
  const struct stat status = status_of(file_, path_);
  return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

void InputFile::require_unchanged() const {
  if (stamp() != opened_) {
    refuse_changed(path_);
  }
}

std::size_t InputFile::read_at(std::uint64_t offset, std::span<char> bytes) const {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = ::pread(file_.number(), &bytes[filled], bytes.size() - filled,
                                  static_cast<off_t>(offset + filled));
    if (count == 0) {
      break;
    }
    if (count > 0) {
      filled += static_cast<std::size_t>(count);
    } else if (errno != EINTR) {
      throw Error(cannot_read(path_, last_error()));
    }
  }
  // Afterwards, since a writer sets the times before its bytes can be read.
  require_unchanged();
  return filled;
}

std::string InputFile::text_at(std::uint64_t offset, std::size_t bytes) const {
  std::string text(bytes, '\0');
  text.resize(read_at(offset, text));
  return text;
}

std::uint64_t InputFile::size() const {
  return static_cast<std::uint64_t>(status_of(file_, path_).st_size);
}

std::string InputFile::fingerprint() const {
  const struct stat status = status_of(file_, path_);
  return fmt::format("{} {} {} ", status.st_dev, status.st_ino, fmt::join(opened_, " ")) +
         text_at(0, kFingerprintBytes);
}

Spool::Spool(fs::path path, Check check) : path_(std::move(path)), check_(std::move(check)) {
  const char* const chosen = std::getenv("TMPDIR");
  folder_ = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  file_ = open_never_named(folder_);
  if (!file_.is_open()) {
    // The name goes before anything is written.
    std::string name = folder_ + "/leakbound-XXXXXX";
    file_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
    if (!file_.is_open() || ::unlink(name.c_str()) != 0) {
      fail();
    }
  }
}

void Spool::write(std::string_view bytes) {
  if (check_) {
    check_();
  }
  if (!file_.write_all(bytes)) {
    fail();
  }
}

InputFile Spool::finish() && { return {std::move(path_), std::move(file_)}; }

void Spool::fail() const {
  const std::string cause = last_error();
  throw Error(
      fmt::format("cannot keep a temporary copy of {} in {}: {}; set TMPDIR to another folder",
                  input_name(path_), in_quotes(folder_), cause));
}

Descriptor open_regular_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return !is_stream(path) && std::filesystem::is_regular_file(path, ignored)
             ? Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC))
             : Descriptor();
}

}  // namespace leakbound
