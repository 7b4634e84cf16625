#include "table/read/chunk_reader.h"

#include <algorithm>

namespace leakbound {
namespace {

/// The offset past the last line end at or after `from`, or zero.
std::size_t last_cut(std::string_view text, std::size_t from) {
  // A final CR may be half of a CRLF.
  for (std::size_t end = text.size() - (text.ends_with('\r') ? 1 : 0); end > from; --end) {
    if (is_line_end(text[end - 1])) {
      return end;
    }
  }
  return 0;
}

}  // namespace

void Chunk::assign(std::string_view text) {
  size_ = 0;
  std::copy(text.begin(), text.end(), extend(text.size()).begin());
}

void Chunk::prepend(std::string_view text) {
  extend(text.size());
  char* const begin = bytes_.data();
  std::copy_backward(begin, begin + size_ - text.size(), begin + size_);
  std::copy(text.begin(), text.end(), begin);
}

std::span<char> Chunk::extend(std::size_t bytes) {
  size_ += bytes;
  bytes_.resize(std::max(bytes_.size(), size_ + kTextPadding));
  return std::span(bytes_).subspan(size_ - bytes, bytes);
}

void ChunkReader::read(Chunk& chunk) {
  const ReadSettings& settings = file_.settings();
  chunk.assign(after_cut_);
  after_cut_.clear();
  do {
    const std::size_t old_size = chunk.text().size();
    const std::size_t count =
        file_.read_at(offset_, chunk.extend(file_.readable(offset_, settings.chunk_bytes)));
    chunk.truncate(old_size + count);
    offset_ += count;
    if (count < settings.chunk_bytes) {
      if (!chunk.text().empty() && !is_line_end(chunk.text().back())) {
        chunk.extend(1).front() = '\n';
      }
      done_ = true;
      return;
    }
    if (const std::size_t cut = last_cut(chunk.text(), old_size > 0 ? old_size - 1 : 0); cut > 0) {
      after_cut_ = chunk.text().substr(cut);
      chunk.truncate(cut);
      return;
    }
  } while (chunk.text().size() <= settings.max_row_bytes + 1);
  // The scanner will refuse this line, so nothing after it matters.
  done_ = true;
}

}  // namespace leakbound
