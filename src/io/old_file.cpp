#include "io/old_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "io/input_file.h"
#include "io/output_path.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

/// Not for another user's file in a sticky folder, such as /tmp. That cannot be replaced either.
bool can_delete_link_to(const fs::path& path) {
  struct stat file {};
  struct stat folder {};
  const uid_t user = ::geteuid();
  return ::stat(path.c_str(), &file) == 0 && ::stat(folder_of(path).c_str(), &folder) == 0 &&
         ((folder.st_mode & S_ISVTX) == 0 || user == 0 || user == file.st_uid ||
          user == folder.st_uid);
}

}  // namespace

OldFile::OldFile(const fs::path& path) {
  const auto destination = follow_links(path);
  if (path == kStandardStream || !destination) {
    return;
  }
  std::error_code error;
  const fs::file_type type = fs::status(*destination, error).type();
  if (type == fs::file_type::not_found) {
    destination_ = *destination;
  } else if (type == fs::file_type::regular && can_delete_link_to(*destination)) {
    Temporary link(*destination, ".old");
    if (::link(destination->c_str(), link.path()) == 0) {
      destination_ = *destination;
      link_ = std::move(link);
    } else if (errno == ENOSPC || errno == EDQUOT || errno == EIO) {
      fail_to_write(path, errno);
    }
  }
}

void OldFile::restore() noexcept {
  if (link_.has_name()) {
    // If even this fails, the hidden name is all that is left of the old file.
    std::rename(link_.path(), destination_.c_str());
    link_.disown();
  } else if (!destination_.empty()) {
    ::unlink(destination_.c_str());
  }
}

}  // namespace leakbound
