#pragma once

#include <filesystem>
#include <utility>

namespace leakbound {

/// A new hidden name. The file or folder that is given it is deleted with this object.
class Temporary {
 public:
  /// Has no name.
  Temporary() = default;
  /// In the folder that holds `beside`. Nothing is created.
  explicit Temporary(const std::filesystem::path& beside, const char* ending = ".tmp");
  Temporary(Temporary&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  Temporary& operator=(Temporary&& other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~Temporary();

  [[nodiscard]] bool has_name() const { return entry_ != nullptr; }
  [[nodiscard]] const char* path() const;
  /// Gives up the name, and leaves whatever has it.
  void disown() noexcept;

  /// Deletes what every Temporary of the process names, for a signal that is about to end it. It
  /// is safe in a handler.
  static void delete_all() noexcept;

  struct Entry;

 private:
  Entry* entry_ = nullptr;
};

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
