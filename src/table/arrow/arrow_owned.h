#pragma once

#include <utility>

#include "leakbound/arrow.h"

namespace leakbound {

/// Owns an ArrowSchema, an ArrowArray or an ArrowArrayStream. It starts empty.
template <typename Structure>
class Owned {
 public:
  Owned() = default;
  /// Leaves `other` empty, as the interface's way of moving asks.
  explicit Owned(Structure& other) : structure_(other) { other.release = nullptr; }
  Owned(Owned&& other) noexcept : Owned(other.structure_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(structure_, other.structure_);
    return *this;
  }
  ~Owned() {
    if (!empty()) {
      structure_.release(&structure_);
    }
  }

  [[nodiscard]] bool empty() const { return structure_.release == nullptr; }
  Structure& operator*() { return structure_; }
  const Structure& operator*() const { return structure_; }
  Structure* operator->() { return &structure_; }
  const Structure* operator->() const { return &structure_; }

 private:
  Structure structure_{};
};

}  // namespace leakbound
