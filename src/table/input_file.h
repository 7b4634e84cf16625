#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "table/descriptor.h"

namespace leakbound {

/// A regular file, open for reading. It is read and not mapped, because a mapped file that shrinks
/// kills the process.
class InputFile {
 public:
  /// Throws InputError for a file that is missing or unreadable, a folder, a pipe or a device.
  explicit InputFile(std::filesystem::path path);

  /// Returns how many bytes were read: fewer than asked for only at the end of the file.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace leakbound
