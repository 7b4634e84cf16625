// A signal handler may neither lock nor allocate. So the names are in a list that only grows, whose
// entries are used again, and a folder is deleted with system calls alone.

#include "io/temporary.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <random>
#include <string>
#include <string_view>

#include "io/descriptor.h"
#include "io/output_path.h"

namespace leakbound {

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

}  // namespace leakbound
