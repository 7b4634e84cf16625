#include "table/old_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "table/input_file.h"
#include "table/output_path.h"

namespace leakbound {

namespace fs = std::filesystem;

OldFile::OldFile(const fs::path& path) {
  const auto destination = follow_links(path);
  if (path == kStandardStream || !destination) {
    return;
  }
  std::error_code error;
  const fs::file_type type = fs::status(*destination, error).type();
  if (type == fs::file_type::not_found) {
    destination_ = *destination;
  } else if (type == fs::file_type::regular) {
    Temporary link(*destination);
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
