#include "io/linux.h"

#include <endian.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string>

namespace leakbound {
namespace {

// Linux keeps an ACL in an extended attribute. A folder's default ACL is the one that new files in
// it inherit.
constexpr const char* kAccessAcl = "system.posix_acl_access";
constexpr const char* kDefaultAcl = "system.posix_acl_default";

bool means_no_acl(int error) { return error == ENODATA || error == EOPNOTSUPP; }

/// The bytes of the ACL, which are empty if there is none. Nothing when it cannot be read.
std::optional<std::string> read_acl(const std::filesystem::path& path, const char* kind) {
  std::string acl(XATTR_SIZE_MAX, '\0');
  const ssize_t size = ::getxattr(path.c_str(), kind, acl.data(), acl.size());
  if (size < 0) {
    return means_no_acl(errno) ? std::optional(std::string()) : std::nullopt;
  }
  acl.resize(static_cast<std::size_t>(size));
  return acl;
}

/// Empty bytes remove the ACL. Returns false when it fails.
bool write_acl(int file, const char* kind, const std::string& acl) {
  if (acl.empty()) {
    return ::fremovexattr(file, kind) == 0 || means_no_acl(errno);
  }
  return ::fsetxattr(file, kind, acl.data(), acl.size(), 0) == 0;
}

/// Leaves the rights of the users and groups that the ACL names.
std::string without_owning_group(std::string acl) {
  posix_acl_xattr_entry entry{};
  for (std::size_t at = sizeof(posix_acl_xattr_header); at + sizeof(entry) <= acl.size();
       at += sizeof(entry)) {
    std::memcpy(&entry, acl.data() + at, sizeof(entry));
    if (le16toh(entry.e_tag) == ACL_GROUP_OBJ) {
      entry.e_perm = 0;
      std::memcpy(acl.data() + at, &entry, sizeof(entry));
    }
  }
  return acl;
}

std::string link_to(const Descriptor& file) {
  return "/proc/self/fd/" + std::to_string(file.number());
}

}  // namespace

void copy_permissions(const std::filesystem::path& old, int replacement) {
  struct stat status {};
  if (::stat(old.c_str(), &status) != 0) {
    return;
  }
  const bool is_folder = S_ISDIR(status.st_mode);
  const bool same_group = ::fchown(replacement, static_cast<uid_t>(-1), status.st_gid) == 0;
  const auto copy = [&](const char* kind, const std::optional<std::string>& acl) {
    return acl && write_acl(replacement, kind, same_group ? *acl : without_owning_group(*acl));
  };
  // The ACLs come before the mode. Where a file has one, the group bits of its mode are not the
  // group's rights but the most that the ACL may grant, so setting them would bring an inherited
  // ACL into force.
  const std::optional<std::string> access = read_acl(old, kAccessAcl);
  if ((is_folder && !copy(kDefaultAcl, read_acl(old, kDefaultAcl))) || !copy(kAccessAcl, access)) {
    return;
  }
  const bool keeps_group_bits = same_group || access != std::string();
  const mode_t kept = (is_folder ? 07707U : 0707U) | (keeps_group_bits ? 0070U : 0U);
  // Where the file system has no modes, this fails harmlessly.
  ::fchmod(replacement, status.st_mode & kept);
}

Descriptor open_unnamed(const std::filesystem::path& folder, unsigned mode) {
  Descriptor file(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  if (file.is_open() && ::access(link_to(file).c_str(), F_OK) == 0) {
    return file;
  }
  return {};
}

Descriptor open_never_named(const std::filesystem::path& folder) {
  return Descriptor(::open(folder.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600));
}

bool name_file(const Descriptor& unnamed, const char* name) {
  return ::linkat(AT_FDCWD, link_to(unnamed).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

void start_syncing(const Descriptor& file) {
  ::sync_file_range(file.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool exchange_names([[maybe_unused]] const char* first, [[maybe_unused]] const char* second) {
// glibc has had this call since version 2.28.
#ifdef RENAME_EXCHANGE
  return ::renameat2(AT_FDCWD, first, AT_FDCWD, second, RENAME_EXCHANGE) == 0;
#else
  return false;
#endif
}

bool holds_open_streams(const std::filesystem::path& folder) {
  return folder.native().starts_with("/proc/");
}

}  // namespace leakbound
