#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <string_view>
#include <utility>

namespace leakbound {

/// Owns a file descriptor, or holds the -1 of a failed open().
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {
    // A process that was started with standard error closed gets that number for its next file,
    // and every message would be written into the file.
    if (is_open() && number <= STDERR_FILENO) {
      number_ = ::fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
      ::close(number);
    }
  }
  Descriptor(Descriptor&& other) noexcept : number_(other.disown()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) {
      ::close(number_);
    }
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }
  /// Leaves closing to the caller, who can then see it fail.
  int disown() { return std::exchange(number_, -1); }

  /// Returns false, with errno set, when it fails.
  [[nodiscard]] bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      if (written >= 0) {
        bytes.remove_prefix(static_cast<std::size_t>(written));
      } else if (errno == EAGAIN) {
        // Some programs hand over a pipe that does not block.
        pollfd writable{number_, POLLOUT, 0};
        ::poll(&writable, 1, -1);
      } else if (errno != EINTR) {
        return false;
      }
    }
    return true;
  }

 private:
  int number_ = -1;
};

}  // namespace leakbound
