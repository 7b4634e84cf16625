#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/descriptor.h"

namespace leakbound {

/// As a path, standard input or standard output.
inline constexpr std::string_view kStandardStream = "-";

/// For messages: the path in quotes, "standard input", or for "<the frame>" those bare words.
std::string input_name(const std::filesystem::path& path);

/// Whether the path gives its bytes only once: standard input, a pipe or a socket.
bool is_stream(const std::filesystem::path& path);

/// Opens nothing for any other path, which is left to its reader to take or refuse.
Descriptor open_regular_file(const std::filesystem::path& path);

[[noreturn]] void refuse_changed(const std::filesystem::path& path);

/// Bytes that can be read many times. They are read and not mapped, because a mapped file that
/// shrinks kills the process. They are those that the file held when it was opened: once it has
/// changed, reading throws InputError.
class InputFile {
 public:
  /// A stream is read to its end, into a Spool. Throws InputError for a file that is missing or
  /// unreadable, a folder or a device. `check` is the Spool's.
  explicit InputFile(std::filesystem::path path, const std::function<void()>& check = {});
  /// `file` stands in for `path`.
  InputFile(std::filesystem::path path, Descriptor file);

  /// Returns how many bytes were read: fewer than asked for only at the end of the file.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;
  [[nodiscard]] std::string text_at(std::uint64_t offset, std::size_t bytes) const;
  [[nodiscard]] std::uint64_t size() const;
  /// Changes when the file is replaced or written.
  [[nodiscard]] std::string fingerprint() const;
  void require_unchanged() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  /// The size, and the times of the last write and of the last change. No program can set that one.
  using Stamp = std::array<std::int64_t, 5>;

  [[nodiscard]] Stamp stamp() const;

  std::filesystem::path path_;
  Descriptor file_;
  Stamp opened_{};
};

/// A temporary copy of a table. It holds secrets, so it has no name and only its owner may read it.
class Spool {
 public:
  /// Called at each write. It stops the work by throwing.
  using Check = std::function<void()>;

  /// `path` is the table that it stands in for.
  explicit Spool(std::filesystem::path path, Check check = {});

  void write(std::string_view bytes);
  InputFile finish() &&;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  Check check_;
  std::string folder_;
  Descriptor file_;
};

}  // namespace leakbound
