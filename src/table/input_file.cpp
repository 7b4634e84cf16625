#include "table/input_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

std::string cannot_read(const std::filesystem::path& path, std::string_view cause) {
  return fmt::format("cannot read {}: {}", in_quotes(path.native()), cause);
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)) {
  // Looks before opening, since opening a pipe waits for a writer.
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) {
    throw InputError(cannot_read(path_, last_error()));
  }
  if (S_ISDIR(status.st_mode)) {
    throw InputError(cannot_read(path_, "it is a directory"));
  }
  if (!S_ISREG(status.st_mode)) {
    throw InputError(cannot_read(
        path_, "it is a pipe or a device, and a table is read twice; save it to a file first"));
  }
  file_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file_.is_open()) {
    throw InputError(cannot_read(path_, last_error()));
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
  return filled;
}

}  // namespace leakbound
