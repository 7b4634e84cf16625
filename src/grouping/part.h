// A part of a table is a problem of its own, which any thread or any machine can solve.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "grouping/exchange.h"

namespace leakbound {

struct GroupingPart {
  /// In order of their secret.
  GroupingRows rows;
  /// The groups that those rows are to form.
  ShapePlan plan;
  std::uint64_t seed = 0;
  /// How many times every row is offered to nearby groups.
  std::size_t rounds = 0;
};

/// The group of each row, counted from zero. `goes_on` is asked after each round. Unless it says
/// no, the result depends on the part alone.
std::vector<std::uint32_t> solve_part(const GroupingPart& part, unsigned threads,
                                      const std::function<bool()>& goes_on);

/// The part as bytes, for the same version of leakbound on another machine.
std::string pack_part(const GroupingPart& part);
/// Solves such a part on one thread, and gives bytes for unpack_groups().
std::string solve_packed_part(std::string_view bytes);
std::vector<std::uint32_t> unpack_groups(std::string_view bytes);

}  // namespace leakbound
