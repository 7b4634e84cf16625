#pragma once

#include <filesystem>

#include "io/temporary.h"

namespace leakbound {

/// What an output is about to replace, kept so that it can be put back if a later output fails.
class OldFile {
 public:
  /// Keeps nothing of a pipe, a device or a folder, nor where the file system has no hard links.
  /// Throws Error when the disk fails.
  explicit OldFile(const std::filesystem::path& path);

  /// Puts it back, or deletes the new file if there was none before, as far as the disk allows.
  void restore() noexcept;

 private:
  std::filesystem::path destination_;  // Empty when nothing can be restored.
  Temporary link_;                     // Has no name when there was no file.
};

}  // namespace leakbound
