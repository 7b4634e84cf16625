// A table is halved into parts, which are solved one by one: on threads, or on other machines.

#include "grouping/groups.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "grouping/halving.h"
#include "grouping/part.h"
#include "leakbound/error.h"
#include "solver/core/control.h"

namespace leakbound {
namespace {

/// Rows are exchanged only within a part. Larger ones would gain little, and miss the cache.
constexpr std::size_t kPartRows = 50'000;
/// A table of more rows than this has nearer neighbours to begin with, and gets half the rounds.
constexpr std::size_t kLargeTableRows = 200'000;
constexpr double kRounds = 64;
constexpr double kMostRounds = 1e6;

/// Where a part lies in the table.
struct PartPlace {
  const GroupingRows* set = nullptr;
  const ShapePlan* plan = nullptr;
  TablePiece piece{};
  /// Where the set's rows, and the part's groups, start among those of all the sets.
  std::size_t first_row = 0;
  std::size_t first_group = 0;
};

class GroupSearch {
 public:
  GroupSearch(const DesignOptions& options, std::size_t rows)
      : control_(options),
        rounds_(static_cast<std::size_t>(
            std::min(std::ceil((rows > kLargeTableRows ? kRounds / 2 : kRounds) * options.effort),
                     kMostRounds))),
        formed_{.groups = std::vector<std::uint32_t>(rows)} {}

  FormedGroups run(std::span<const GroupingRows> sets, std::span<const ShapePlan> plans,
                   const SolveElsewhere& elsewhere) && {
    cut_parts(sets, plans);
    elsewhere ? solve_with(elsewhere) : solve_here();
    formed_.cut_short = control_.was_stopped();
    return std::move(formed_);
  }

 private:
  [[nodiscard]] double share_of_rows(std::size_t rows) const {
    return static_cast<double>(rows) / static_cast<double>(formed_.groups.size());
  }

  void cut_parts(std::span<const GroupingRows> sets, std::span<const ShapePlan> plans) {
    std::size_t rows_done = 0;
    for (std::size_t number = 0; number < sets.size(); ++number) {
      const GroupingRows& set = sets[number];
      const ShapePlan& plan = plans[number];
      const std::size_t first_row = rows_done;
      Halver(set, plan.shapes, SearchRandom(0))
          .divide({plan.groups, set.all()}, kPartRows, [&](TablePiece piece) {
            rows_done += piece.rows.size();
            control_.report("dividing the table", share_of_rows(rows_done));
            places_.push_back({&set, &plan, std::move(piece), first_row, formed_.count});
            formed_.count += places_.back().piece.groups.size();
          });
    }
  }

  /// It has a copy of its rows, which then lie together in memory, and only its own shapes.
  [[nodiscard]] GroupingPart part_at(std::size_t number) const {
    const PartPlace& place = places_[number];
    const GroupingRows& set = *place.set;
    GroupingPart part{.rows = {{set.points.columns, set.points.ranked_columns}, {}, set.rule},
                      .plan = {},
                      .seed = mixed(number),
                      .rounds = rounds_};
    std::vector<std::uint8_t>& bytes = part.rows.points.bytes;
    for (const std::uint32_t row : place.piece.rows) {
      bytes.insert(bytes.end(), set.points[row].begin(), set.points[row].end());
      part.rows.secrets.push_back(set.secrets[row]);
    }
    std::map<std::uint32_t, std::uint32_t> own_numbers;
    for (const std::uint32_t shape : place.piece.groups) {
      const auto [own, is_new] = own_numbers.emplace(shape, own_numbers.size());
      if (is_new) {
        part.plan.shapes.push_back(place.plan->shapes[shape]);
      }
      part.plan.groups.push_back(own->second);
    }
    return part;
  }

  void take_groups(const PartPlace& place, const std::vector<std::uint32_t>& groups) {
    if (groups.size() != place.piece.rows.size() ||
        std::ranges::max(groups) >= place.piece.groups.size()) {
      throw Error("the groups that came back for a part of the table are not that part's");
    }
    for (std::size_t row = 0; row < groups.size(); ++row) {
      formed_.groups[place.first_row + place.piece.rows[row]] =
          static_cast<std::uint32_t>(place.first_group + groups[row]);
    }
  }

  void solve_with(const SolveElsewhere& elsewhere) {
    std::vector<std::string> parts(places_.size());
    for (std::size_t number = 0; number < parts.size(); ++number) {
      parts[number] = pack_part(part_at(number));
    }
    const std::vector<std::string> solved = elsewhere(parts);
    for (std::size_t number = 0; number < parts.size(); ++number) {
      take_groups(places_[number], unpack_groups(solved.at(number)));
    }
  }

  void solve_here() {
    // Large parts share their blocks between the threads, unless there are parts enough for all.
    const unsigned threads = thread_count(control_.threads());
    for (const bool is_large : {true, false}) {
      parallel_for(places_.size(), is_large ? 1 : threads, [&](std::size_t number) {
        if ((places_[number].piece.rows.size() * threads * 2 > formed_.groups.size()) == is_large) {
          solve_one(number, is_large ? threads : 1);
        }
      });
    }
  }

  void solve_one(std::size_t number, unsigned threads) {
    GroupingPart part = part_at(number);
    if (control_.should_stop()) {
      part.rounds = 0;
    }
    take_groups(places_[number], solve_part(part, threads, [&] {
                  control_.report("improving the groups",
                                  share_of_rows(offered_ += part.rows.secrets.size()) /
                                      static_cast<double>(rounds_));
                  return !control_.should_stop();
                }));
  }

  Control control_;
  std::size_t rounds_;
  std::vector<PartPlace> places_;
  /// The rows of every round so far.
  std::atomic<std::size_t> offered_ = 0;
  FormedGroups formed_;
};

}  // namespace

FormedGroups form_groups(std::span<const GroupingRows> sets, std::span<const ShapePlan> plans,
                         const DesignOptions& options, const SolveElsewhere& elsewhere) {
  std::size_t rows = 0;
  for (const GroupingRows& set : sets) {
    rows += set.secrets.size();
  }
  return GroupSearch(options, rows).run(sets, plans, elsewhere);
}

}  // namespace leakbound
