#include "release/draw/tag_sort.h"

#include <algorithm>
#include <cstring>
#include <queue>

#include "leakbound/error.h"

namespace leakbound {
namespace {

/// In a run, each text follows its tag and its size.
constexpr std::size_t kHeadBytes = sizeof(Tag) + sizeof(std::uint32_t);
constexpr std::size_t kWriteBytes = std::size_t{1} << 16U;
constexpr std::size_t kLeastReadBytes = 1024;

class RunReader {
 public:
  RunReader(const InputFile& file, std::uint64_t begin, std::uint64_t end, std::size_t read_bytes)
      : file_(&file), next_(begin), end_(end), read_bytes_(read_bytes) {}

  /// Moves to the next item, if there is one.
  bool advance() {
    if (next_ == end_ && used_ == buffer_.size()) {
      return false;
    }
    const char* const head = take(kHeadBytes).data();
    std::uint32_t size = 0;
    std::memcpy(tag_.data(), head, sizeof(Tag));
    std::memcpy(&size, head + sizeof(Tag), sizeof(size));
    text_ = take(size);
    return true;
  }

  [[nodiscard]] const Tag& tag() const { return tag_; }
  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  std::string_view take(std::size_t bytes) {
    if (buffer_.size() - used_ < bytes) {
      buffer_.erase(0, std::exchange(used_, 0));
      const std::size_t held = buffer_.size();
      buffer_.resize(std::min<std::uint64_t>(std::max(bytes, read_bytes_), held + end_ - next_));
      if (file_->read_at(next_, std::span(buffer_).subspan(held)) != buffer_.size() - held) {
        throw Error("a temporary file was cut short");
      }
      next_ += buffer_.size() - held;
    }
    used_ += bytes;
    return std::string_view(buffer_).substr(used_ - bytes, bytes);
  }

  const InputFile* file_;
  std::uint64_t next_;
  std::uint64_t end_;
  std::size_t read_bytes_;
  std::string buffer_;
  std::size_t used_ = 0;
  Tag tag_{};
  std::string_view text_;
};

}  // namespace

void TagSort::add(const Tag& tag, std::string_view text) {
  if (items_.size() * sizeof(Item) + texts_.size() >= memory_bytes_) {
    spill();
  }
  items_.push_back(
      {tag, static_cast<std::uint32_t>(texts_.size()), static_cast<std::uint32_t>(text.size())});
  texts_ += text;
}

void TagSort::drain_memory(const Visitor& visit) {
  std::ranges::sort(items_, [](const Item& a, const Item& b) {
    return a.tag[0] != b.tag[0] ? a.tag[0] < b.tag[0] : a.tag[1] < b.tag[1];
  });
  for (const Item& item : items_) {
    visit(item.tag, std::string_view(texts_).substr(item.begin, item.size));
  }
  items_.clear();
  texts_.clear();
}

void TagSort::spill() {
  if (!spool_) {
    spool_.emplace(table_);
  }
  run_bounds_.push_back(run_bounds_.back() + items_.size() * kHeadBytes + texts_.size());
  std::string bytes;
  drain_memory([&](const Tag& tag, std::string_view text) {
    const auto size = static_cast<std::uint32_t>(text.size());
    bytes.append(reinterpret_cast<const char*>(tag.data()), sizeof(Tag));
    bytes.append(reinterpret_cast<const char*>(&size), sizeof(size));
    bytes += text;
    if (bytes.size() >= kWriteBytes) {
      spool_->write(bytes);
      bytes.clear();
    }
  });
  spool_->write(bytes);
}

void TagSort::merge_runs(const Visitor& visit) {
  const InputFile file = std::move(*spool_).finish();
  const std::size_t runs = run_bounds_.size() - 1;
  std::vector<RunReader> readers;
  readers.reserve(runs);
  using Front = std::pair<Tag, std::size_t>;
  std::priority_queue<Front, std::vector<Front>, std::greater<>> fronts;
  const auto advance = [&](std::size_t run) {
    if (readers[run].advance()) {
      fronts.emplace(readers[run].tag(), run);
    }
  };
  for (std::size_t run = 0; run < runs; ++run) {
    readers.emplace_back(file, run_bounds_[run], run_bounds_[run + 1],
                         std::max(memory_bytes_ / runs, kLeastReadBytes));
    advance(run);
  }
  while (!fronts.empty()) {
    const std::size_t run = fronts.top().second;
    fronts.pop();
    visit(readers[run].tag(), readers[run].text());
    advance(run);
  }
}

void TagSort::drain(const Visitor& visit) {
  if (!spool_) {
    drain_memory(visit);
    return;
  }
  spill();
  items_.shrink_to_fit();
  texts_.shrink_to_fit();
  merge_runs(visit);
}

}  // namespace leakbound
