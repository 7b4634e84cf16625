// A row is offered to one of its nearest groups, and trades places with whichever row
// there makes the best trade. The sum of each row's distances to each group is kept up to date, so
// a trade is priced in constant time, whatever the size of the groups and the number of columns.

#include "grouping/exchange.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace leakbound {
namespace {

/// Trades that change the shapes are seldom allowed and slow to check, so only one row in so many
/// looks for them.
constexpr std::size_t kRowsPerReshaping = 4;

/// Nearly exponential with a mean of 1.5. It needs no logarithm, whose last digit can differ from
/// one machine to the next.
float exponential(std::uint64_t bits) {
  return static_cast<float>(std::countr_zero(bits | 0x8000U)) +
         static_cast<float>(bits >> 16U & 0xffU) / 256;
}

class ExchangeBlock {
 public:
  ExchangeBlock(const GroupingRows& rows, std::span<GroupRows* const> groups, SearchRandom random,
                Distances& room)
      : rule_(rows.rule), random_(random), distances_(room) {
    for (GroupRows* group : groups) {
      take_in(*group, rows.secrets);
    }
    distances_.measure(rows.points, rows_);
    own_sums_.resize(rows_.size());
    per_seat_.resize(groups_.size());
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      distances_.sum_by_group(group, groups_[group].seats);
      refresh(group);
    }
  }

  void offer_each_row(double heat) {
    const auto allowance = static_cast<float>(heat * heat_scale());
    const std::size_t near = std::min(kNearGroups, groups_.size());
    distances_.find_nearest_groups(per_seat_);
    for (Seat seat = 0; seat < distances_.empty_seat(); ++seat) {
      const bool may_reshape = random_.below(kRowsPerReshaping) == 0;
      for (std::size_t rank = 0; rank < near; ++rank) {
        if (const std::size_t to = distances_.nearest_group(seat, rank); to != group_of_[seat]) {
          offer(seat, to, allowance * exponential(random_.next()), may_reshape);
        }
      }
    }
  }

  /// Puts the rows that took part back among those that did not.
  void hand_back() const {
    for (const Group& group : groups_) {
      for (const Seat seat : group.seats) {
        group.absent->push_back(rows_[seat]);
      }
    }
  }

 private:
  struct Group {
    /// Its rows that take no part.
    GroupRows* absent = nullptr;
    std::vector<Seat> seats{};
    /// Of all its rows.
    GroupShape shape{};
    /// The sum of the distances between its seats, each pair once.
    float spread = 0;
  };

  void take_in(GroupRows& rows, const std::vector<std::uint32_t>& secrets) {
    Group group{.absent = &rows, .shape = GroupShape(rule_.rows().size())};
    for (const std::uint32_t row : rows) {
      ++group.shape[secrets[row]];
    }
    while (!rows.empty() && group.seats.size() < kMostRowsOfGroup) {
      std::swap(rows[random_.below(rows.size())], rows.back());
      group.seats.push_back(static_cast<Seat>(rows_.size()));
      rows_.push_back(rows.back());
      secrets_.push_back(secrets[rows.back()]);
      group_of_.push_back(static_cast<Seat>(groups_.size()));
      rows.pop_back();
    }
    groups_.push_back(std::move(group));
  }

  void refresh(std::size_t number) {
    Group& group = groups_[number];
    const std::span<const std::int32_t> sums = distances_.to_group(number);
    std::int64_t twice = 0;
    for (const Seat seat : group.seats) {
      own_sums_[seat] = sums[seat];
      twice += sums[seat];
    }
    group.spread = static_cast<float>(twice) / 2;
    per_seat_[number] = 1 / static_cast<float>(group.seats.size());
  }

  /// Changes are priced in sums of many distances, which scatter as the square root of their mean.
  [[nodiscard]] double heat_scale() const {
    double cost = 0;
    for (const Group& group : groups_) {
      cost += 2 * group.spread / static_cast<float>(group.seats.size());
    }
    return std::sqrt(kColumnDistance * cost / static_cast<double>(rows_.size()));
  }

  /// Whether both groups keep allowed shapes if `seat` leaves for `to`, and `back` comes from it.
  bool keeps_shapes(Seat seat, std::size_t to, Seat back) {
    GroupShape& own = groups_[group_of_[seat]].shape;
    GroupShape& theirs = groups_[to].shape;
    shift_shapes(own, theirs, seat, back);
    const bool are_allowed = rule_.allows(own) && rule_.allows(theirs);
    shift_shapes(theirs, own, seat, back);
    return are_allowed;
  }

  void shift_shapes(GroupShape& from, GroupShape& to, Seat seat, Seat back) const {
    --from[secrets_[seat]];
    ++to[secrets_[seat]];
    if (back != distances_.empty_seat()) {
      ++from[secrets_[back]];
      --to[secrets_[back]];
    }
  }

  /// Makes the best trade that costs less than `allowance`. Unless it `may_reshape` the groups, it
  /// looks only at rows of the same secret.
  void offer(Seat seat, std::size_t to, float allowance, bool may_reshape) {
    const Group& own = groups_[group_of_[seat]];
    const Group& theirs = groups_[to];
    const std::uint16_t* const from_seat = distances_.from_seat(seat).data();
    const std::int32_t* const to_own = distances_.to_group(group_of_[seat]).data();
    const float own_share = per_seat_[group_of_[seat]];
    const float their_share = per_seat_[to];
    const std::int32_t leaving = own_sums_[seat];
    const std::int32_t joining = distances_.to_group(to)[seat];
    Seat best = kNoTrade;
    for (const Seat back : theirs.seats) {
      const std::int32_t apart = from_seat[back];
      const float cost = static_cast<float>(to_own[back] - leaving - apart) * own_share +
                         static_cast<float>(joining - own_sums_[back] - apart) * their_share;
      if (cost < allowance && apart > 0 &&
          (secrets_[back] == secrets_[seat] || (may_reshape && keeps_shapes(seat, to, back)))) {
        allowance = cost;
        best = back;
      }
    }
    if (may_reshape && own.seats.size() > rule_.least_size() && own.absent->empty() &&
        theirs.seats.size() < kMostRowsOfGroup) {
      const float cost =
          (own.spread - static_cast<float>(leaving)) / static_cast<float>(own.seats.size() - 1) +
          (theirs.spread + static_cast<float>(joining)) /
              static_cast<float>(theirs.seats.size() + 1) -
          own.spread * own_share - theirs.spread * their_share;
      if (cost < allowance && keeps_shapes(seat, to, distances_.empty_seat())) {
        best = distances_.empty_seat();
      }
    }
    if (best != kNoTrade) {
      trade(seat, to, best);
    }
  }

  void trade(Seat seat, std::size_t to, Seat back) {
    const std::size_t from = group_of_[seat];
    shift_shapes(groups_[from].shape, groups_[to].shape, seat, back);
    distances_.trade(seat, from, to, back);
    reseat(seat, to);
    if (back != distances_.empty_seat()) {
      reseat(back, from);
    }
    refresh(from);
    refresh(to);
  }

  void reseat(Seat seat, std::size_t to) {
    std::erase(groups_[group_of_[seat]].seats, seat);
    groups_[to].seats.push_back(seat);
    group_of_[seat] = static_cast<Seat>(to);
  }

  static constexpr Seat kNoTrade = std::numeric_limits<Seat>::max();

  const ShapeRule& rule_;
  SearchRandom random_;
  Distances& distances_;
  std::vector<Group> groups_;
  /// One over the seats of each group.
  std::vector<float> per_seat_;
  // By seat.
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> secrets_;
  std::vector<Seat> group_of_;
  std::vector<std::int32_t> own_sums_;
};

}  // namespace

void exchange_rows(const GroupingRows& rows, std::span<GroupRows* const> groups, double heat,
                   SearchRandom random, Distances& room) {
  if (groups.size() > 1) {
    ExchangeBlock block(rows, groups, random, room);
    block.offer_each_row(heat);
    block.hand_back();
  }
}

}  // namespace leakbound
