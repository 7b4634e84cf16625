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

}  // namespace leakbound
