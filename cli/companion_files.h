#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>

#include "signals.h"

namespace leakbound::cli {

/// The mechanism and the codebook of a release, which must be replaced when the release is and not
/// otherwise. They are written in full first, under other names, so that only renames are left to
/// do once the release is in place.
class CompanionFiles final : private LastAct {
 public:
  explicit CompanionFiles(std::filesystem::path release);
  CompanionFiles(const CompanionFiles&) = delete;
  CompanionFiles& operator=(const CompanionFiles&) = delete;
  ~CompanionFiles();

  /// Has `save` write what is to appear at `path`. At most twice.
  void stage(const std::filesystem::path& path,
             const std::function<void(const std::filesystem::path&)>& save);
  /// Call when the release has been written.
  void commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path destination;
  };

  /// Finishes the renames if the release has been replaced, and otherwise removes what was staged.
  void settle() const noexcept override;

  std::filesystem::path release_;
  ino_t old_release_;
  // Never reallocated, because a signal handler reads it.
  std::array<Staged, 2> staged_;
  std::atomic<std::size_t> count_ = 0;
};

}  // namespace leakbound::cli
