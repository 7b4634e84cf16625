#pragma once

#include <unistd.h>

#include <utility>

namespace leakbound {

/// Owns a file descriptor, or holds the -1 of a failed open().
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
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

 private:
  int number_ = -1;
};

}  // namespace leakbound
