#pragma once

#include <string>
#include <string_view>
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

/// The value of `key` in the field's metadata, or empty text.
std::string_view metadata_of(const ArrowSchema& field, std::string_view key);

/// Reads a stream of record batches, and turns its failures into exceptions.
class BatchReader {
 public:
  /// `name` is for messages. `source` may be null; otherwise it must outlive the reader.
  BatchReader(Owned<ArrowArrayStream> stream, std::string name, const ArrowSource* source);

  /// A struct with a child for each column.
  [[nodiscard]] const ArrowSchema& schema() const { return *schema_; }
  /// Empty after the last batch.
  Owned<ArrowArray> next();

 private:
  void check(int status);

  Owned<ArrowArrayStream> stream_;
  std::string name_;
  const ArrowSource* source_;
  Owned<ArrowSchema> schema_;
};

}  // namespace leakbound
