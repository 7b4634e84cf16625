#include "companion_files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>
#include <string>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "outputs.h"

namespace leakbound::cli {
namespace {

namespace fs = std::filesystem;

/// Zero when there is no such file.
ino_t inode_of(const fs::path& path) noexcept {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

/// check_outputs() has ruled out a loop.
fs::path end_of_links(fs::path path) {
  while (fs::is_symlink(path)) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

CompanionFiles::CompanionFiles(fs::path release)
    : release_(std::move(release)), old_release_(inode_of(release_)) {
  set_last_act(this);
}

CompanionFiles::~CompanionFiles() {
  settle();
  set_last_act(nullptr);
}

void CompanionFiles::stage(const fs::path& path, const std::function<void(const fs::path&)>& save) {
  if (is_written_directly(path)) {
    save(path);
    return;
  }
  Staged& file = staged_.at(count_);
  file.destination = end_of_links(path);
  std::random_device random;
  // The extension stays, since it can choose the separator.
  file.temporary =
      file.destination.parent_path() / fmt::format(".leakbound-{:08x}{:08x}{}", random(), random(),
                                                   path.extension().native().substr(0, 8));
  ++count_;
  try {
    save(file.temporary);
  } catch (const Error& error) {
    std::string message = error.what();
    const std::string unfamiliar = in_quotes(file.temporary.native());
    const std::size_t start = message.find(unfamiliar);
    if (start == std::string::npos) {
      throw;
    }
    throw Error(message.replace(start, unfamiliar.size(), in_quotes(path.native())));
  }
}

void CompanionFiles::commit() {
  std::string stranded;
  for (std::size_t i = 0; i < count_; ++i) {
    const Staged& file = staged_.at(i);
    std::error_code error;
    fs::rename(file.temporary, file.destination, error);
    if (error) {
      stranded += fmt::format("; {} could not be replaced ({}), so its new content is in {}",
                              in_quotes(file.destination.native()), error.message(),
                              in_quotes(file.temporary.native()));
    }
  }
  count_ = 0;
  if (!stranded.empty()) {
    throw Error("the release was written" + stranded);
  }
}

void CompanionFiles::settle() const noexcept {
  const bool released = inode_of(release_) != old_release_;
  for (std::size_t i = 0; i < count_; ++i) {
    const Staged& file = staged_[i];
    if (released) {
      std::rename(file.temporary.c_str(), file.destination.c_str());
    } else {
      ::unlink(file.temporary.c_str());
    }
  }
}

}  // namespace leakbound::cli
