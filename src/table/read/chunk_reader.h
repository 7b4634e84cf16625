#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/read/open_table.h"

namespace leakbound {

/// A stretch of a file, with kTextPadding after it. Its memory is reused from one read to the next.
class Chunk {
 public:
  [[nodiscard]] std::string_view text() const { return {bytes_.data(), size_}; }
  void assign(std::string_view text);
  void prepend(std::string_view text);
  /// Lengthens the text, and returns the new part for the caller to fill.
  std::span<char> extend(std::size_t bytes);
  void truncate(std::size_t size) { size_ = size; }

 private:
  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

/// Cuts the rows of a file into chunks at line ends. It knows nothing of quotes, so a cut may fall
/// inside a row. Where it cuts depends on the file and the settings alone.
class ChunkReader {
 public:
  explicit ChunkReader(const OpenTable& file) : file_(file), offset_(file.rows_offset()) {}

  /// A chunk ends in a line end, unless it is empty or holds a line beyond the limit on a row.
  void read(Chunk& chunk);
  /// Whether the last chunk has been read.
  [[nodiscard]] bool done() const { return done_; }

 private:
  const OpenTable& file_;
  std::uint64_t offset_;
  std::string after_cut_;
  bool done_ = false;
};

}  // namespace leakbound
