#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/input_file.h"

namespace leakbound {

/// 128 bits, so that two random ones are never equal by chance.
using Tag = std::array<std::uint64_t, 2>;

/// Sorts texts by their tags in bounded memory. What does not fit goes, in sorted runs, to a Spool.
class TagSort {
 public:
  using Visitor = std::function<void(const Tag& tag, std::string_view text)>;
  static constexpr std::size_t kDefaultMemoryBytes = std::size_t{16} << 20U;

  /// `table` is where the items come from, for messages.
  explicit TagSort(std::filesystem::path table, std::size_t memory_bytes = kDefaultMemoryBytes)
      : table_(std::move(table)), memory_bytes_(memory_bytes) {}

  void add(const Tag& tag, std::string_view text = {});
  /// Visits everything, in order of tag. Call it once.
  void drain(const Visitor& visit);

 private:
  struct Item {
    Tag tag;
    std::uint32_t begin;
    std::uint32_t size;
  };

  void drain_memory(const Visitor& visit);
  void spill();
  void merge_runs(const Visitor& visit);

  std::filesystem::path table_;
  std::size_t memory_bytes_;
  std::vector<Item> items_;
  std::string texts_;
  std::optional<Spool> spool_;
  /// Where each run begins in the file, and then where the last ends.
  std::vector<std::uint64_t> run_bounds_{0};
};

}  // namespace leakbound
