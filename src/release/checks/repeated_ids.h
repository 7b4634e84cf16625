#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/input_file.h"
#include "leakbound/table.h"
#include "release/draw/tag_sort.h"
#include "store/random.h"

namespace leakbound {

/// Counts the rows whose id has occurred before. It stores only hashes, under a key that is then
/// forgotten. They are dealt into shares, which go to a Spool block by block and are then counted
/// apart, so that memory stays small.
class RepeatedIds {
 public:
  /// Tests lower them.
  struct Sizes {
    std::size_t block = 2048;
    /// About the most hashes that one thread holds while it counts.
    std::size_t counted_at_once = std::size_t{1} << 19U;
  };

  RepeatedIds(const Table& table, Sizes sizes);
  explicit RepeatedIds(const Table& table) : RepeatedIds(table, Sizes()) {}

  /// Safe to call from several threads.
  void tag(const std::vector<std::string>& ids, std::vector<Tag>& tags) const;
  void add(const std::vector<Tag>& tags);
  /// Call it once.
  std::uint64_t count(unsigned threads);

 private:
  struct Share {
    std::vector<std::uint64_t> held;
    /// The numbers of its blocks in the spool.
    std::vector<std::uint32_t> blocks;
  };

  [[nodiscard]] std::uint64_t count_in(const Share& share, const InputFile* spooled,
                                       std::size_t different) const;

  RandomKey key_ = key_from_system();
  std::filesystem::path table_;
  Sizes sizes_;
  std::vector<Share> shares_;
  std::optional<Spool> spool_;
  std::uint32_t blocks_ = 0;
};

}  // namespace leakbound
