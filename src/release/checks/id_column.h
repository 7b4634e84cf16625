#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "release/draw/tag_sort.h"
#include "store/random.h"
#include "table/read/pass.h"

namespace leakbound {

/// Splits the ids off rows whose last wanted cell, of `width`, is the id. The rows returned have
/// the other cells, which `others` holds. Throws InputError for an id that is empty or no text.
Rows take_ids(const OpenTable& file, const Rows& rows, std::size_t width, std::size_t id_position,
              std::vector<std::string>& ids, std::vector<CellSpan>& others);

/// Counts the rows whose id has occurred before, in bounded memory. It stores only hashes, under a
/// key that is then forgotten.
class RepeatedIds {
 public:
  explicit RepeatedIds(const Table& table) : tags_(table.path) {}

  /// Safe to call from several threads.
  void tag(const std::vector<std::string>& ids, std::vector<Tag>& tags) const;
  void add(const std::vector<Tag>& tags);
  /// Call it once.
  std::uint64_t count();

 private:
  RandomKey key_ = key_from_system();
  TagSort tags_;
};

}  // namespace leakbound
