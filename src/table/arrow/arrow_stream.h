#pragma once

#include <string>
#include <string_view>

#include "table/arrow/arrow_owned.h"

namespace leakbound {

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
