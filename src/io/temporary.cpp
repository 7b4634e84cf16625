#include "io/temporary.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

#include "io/descriptor.h"
#include "io/input_file.h"
#include "io/output_path.h"

// A signal handler may neither lock nor allocate. So the names are in a list that only grows, whose
// entries are used again, and a folder is deleted with system calls alone.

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

struct Temporary::Entry {
  enum class State { kFree, kFilling, kNamed, kDoomed };

  std::atomic<State> state = State::kFilling;
  std::array<char, PATH_MAX> path{};
  Entry* next = nullptr;
};

namespace {

using Entry = Temporary::Entry;

std::atomic<Entry*> entries = nullptr;

bool change(Entry& entry, Entry::State from, Entry::State to) {
  return entry.state.compare_exchange_strong(from, to);
}

Entry* take_entry() {
  for (Entry* entry = entries; entry != nullptr; entry = entry->next) {
    if (change(*entry, Entry::State::kFree, Entry::State::kFilling)) {
      return entry;
    }
  }
  auto* entry = new Entry{.next = entries};
  while (!entries.compare_exchange_weak(entry->next, entry)) {
  }
  return entry;
}

bool delete_tree(int parent, const char* name) noexcept;

/// Returns whether it deleted anything.
bool delete_contents(int parent, const char* name) noexcept {
  const Descriptor folder(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  alignas(dirent64) std::array<char, 2048> listing{};
  bool deleted = false;
  while (true) {
    const long size = ::syscall(SYS_getdents64, folder.number(), listing.data(), listing.size());
    if (size <= 0) {
      return deleted;
    }
    for (long offset = 0; offset < size;) {
      const auto* child = reinterpret_cast<const dirent64*>(listing.data() + offset);
      offset += child->d_reclen;
      if (const std::string_view own = child->d_name; own != "." && own != "..") {
        deleted |= delete_tree(folder.number(), child->d_name);
      }
    }
  }
}

/// Follows no link. Returns whether it deleted `name`.
bool delete_tree(int parent, const char* name) noexcept {
  if (::unlinkat(parent, name, 0) == 0) {
    return true;
  }
  // Some file systems skip entries of a folder that changes while it is listed.
  while (delete_contents(parent, name)) {
  }
  return ::unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

}  // namespace

Temporary::Temporary(const std::filesystem::path& beside, const char* ending) {
  std::random_device random;
  const std::string name =
      folder_of(beside) / fmt::format(".leakbound-{:08x}{:08x}{}", random(), random(), ending);
  if (name.size() >= PATH_MAX) {
    fail_to_write(beside, ENAMETOOLONG);
  }
  entry_ = take_entry();
  entry_->path.at(name.copy(entry_->path.data(), name.size())) = '\0';
  entry_->state = Entry::State::kNamed;
}

Temporary::~Temporary() {
  if (has_name()) {
    delete_tree(AT_FDCWD, path());
    disown();
  }
}

const char* Temporary::path() const { return entry_->path.data(); }

void Temporary::disown() noexcept {
  if (Entry* entry = std::exchange(entry_, nullptr)) {
    change(*entry, Entry::State::kNamed, Entry::State::kFree);
  }
}

void Temporary::delete_all() noexcept {
  for (Entry* entry = entries; entry != nullptr; entry = entry->next) {
    // A doomed entry is never used again, so no other thread can write over its name.
    if (change(*entry, Entry::State::kNamed, Entry::State::kDoomed)) {
      delete_tree(AT_FDCWD, entry->path.data());
    }
  }
}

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
