// A table is halved into parts, and each part into its groups. Blocks of nearby groups then
// exchange rows, for many rounds, with new blocks and less heat in each.

#include "grouping/groups.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "grouping/halving.h"
#include "solver/core/control.h"

namespace leakbound {
namespace {

/// Rows are exchanged only within a part. Larger ones would gain little, and miss the cache.
constexpr std::size_t kPartRows = 50'000;
constexpr double kRounds = 64;
constexpr double kMostRounds = 1e6;
constexpr double kFirstHeat = 0.15;

struct GroupingPart {
  const GroupingRows* set = nullptr;
  const ShapePlan* plan = nullptr;
  TablePiece piece{};
  /// Where the set's rows, and the part's groups, start among those of all the sets.
  std::size_t first_row = 0;
  std::size_t first_group = 0;
};

/// A copy of the part's rows, which then lie together in memory.
GroupingRows rows_of(const GroupingPart& part) {
  const GroupingRows& set = *part.set;
  GroupingRows own{{set.points.columns, set.points.ranked_columns}, {}, set.rule};
  for (const std::uint32_t row : part.piece.rows) {
    const std::span<const std::uint8_t> point = set.points[row];
    own.points.bytes.insert(own.points.bytes.end(), point.begin(), point.end());
    own.secrets.push_back(set.secrets[row]);
  }
  return own;
}

GroupRows every_row(const GroupingRows& set) {
  GroupRows rows(set.secrets.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

class GroupSearch {
 public:
  GroupSearch(const DesignOptions& options, std::size_t rows)
      : control_(options),
        rounds_(
            static_cast<std::size_t>(std::min(std::ceil(kRounds * options.effort), kMostRounds))),
        formed_{.groups = std::vector<std::uint32_t>(rows)} {}

  FormedGroups run(std::span<const GroupingRows> sets, std::span<const ShapePlan> plans) && {
    const std::vector<GroupingPart> parts = cut_parts(sets, plans);
    // Large parts share their blocks between the threads, unless there are parts enough for all.
    const unsigned threads = thread_count(control_.threads());
    const auto takes_all_threads = [&](const GroupingPart& part) {
      return part.piece.rows.size() * threads * 2 > formed_.groups.size();
    };
    for (const bool is_large : {true, false}) {
      parallel_for(parts.size(), is_large ? 1 : threads, [&](std::size_t number) {
        if (takes_all_threads(parts[number]) == is_large) {
          solve(parts[number], is_large ? threads : 1, SearchRandom(mixed(number)));
        }
      });
    }
    formed_.cut_short = control_.was_stopped();
    return std::move(formed_);
  }

 private:
  [[nodiscard]] double share_of_rows(std::size_t rows) const {
    return static_cast<double>(rows) / static_cast<double>(formed_.groups.size());
  }

  std::vector<GroupingPart> cut_parts(std::span<const GroupingRows> sets,
                                      std::span<const ShapePlan> plans) {
    std::vector<GroupingPart> parts;
    std::size_t rows_done = 0;
    for (std::size_t number = 0; number < sets.size(); ++number) {
      const GroupingRows& set = sets[number];
      const ShapePlan& plan = plans[number];
      const std::size_t first_row = rows_done;
      Halver(set, plan.shapes, SearchRandom(0))
          .divide({plan.groups, every_row(set)}, kPartRows, [&](TablePiece piece) {
            rows_done += piece.rows.size();
            control_.report("dividing the table", share_of_rows(rows_done));
            parts.push_back({&set, &plan, std::move(piece), first_row, formed_.count});
            formed_.count += parts.back().piece.groups.size();
          });
    }
    return parts;
  }

  void solve(const GroupingPart& part, unsigned threads, SearchRandom random) {
    const GroupingRows rows = rows_of(part);
    std::vector<GroupRows> groups;
    Halver(rows, part.plan->shapes, SearchRandom(random.next()))
        .divide({part.piece.groups, every_row(rows)}, 0,
                [&](TablePiece piece) { groups.push_back(std::move(piece.rows)); });
    improve(rows, groups, threads, random);
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const std::uint32_t row : groups[group]) {
        formed_.groups[part.first_row + part.piece.rows[row]] =
            static_cast<std::uint32_t>(part.first_group + group);
      }
    }
  }

  void improve(const GroupingRows& rows, std::vector<GroupRows>& groups, unsigned threads,
               SearchRandom& random) {
    std::vector<GroupRows*> order(groups.size());
    std::iota(order.begin(), order.end(), groups.data());
    MainAxis axis(rows.points);
    std::vector<Distances> rooms(threads);
    for (std::size_t round = 1; round <= rounds_ && !control_.should_stop(); ++round) {
      const std::vector<std::span<GroupRows*>> blocks = cut_blocks(order, axis, random);
      const double heat =
          kFirstHeat * (1 - static_cast<double>(round) / static_cast<double>(rounds_));
      const std::uint64_t seed = random.next();
      std::atomic<std::size_t> taken = 0;
      parallel_for(std::min(rooms.size(), blocks.size()), threads, [&](std::size_t worker) {
        for (std::size_t block = taken++; block < blocks.size(); block = taken++) {
          exchange_rows(rows, blocks[block], heat, SearchRandom(mixed(seed + block)),
                        rooms[worker]);
        }
      });
      control_.report("improving the groups", share_of_rows(offered_ += rows.secrets.size()) /
                                                  static_cast<double>(rounds_));
    }
  }

  Control control_;
  std::size_t rounds_;
  /// The rows of every round so far.
  std::atomic<std::size_t> offered_ = 0;
  FormedGroups formed_;
};

}  // namespace

FormedGroups form_groups(std::span<const GroupingRows> sets, std::span<const ShapePlan> plans,
                         const DesignOptions& options) {
  std::size_t rows = 0;
  for (const GroupingRows& set : sets) {
    rows += set.secrets.size();
  }
  return GroupSearch(options, rows).run(sets, plans);
}

}  // namespace leakbound
