#include "grouping/distances.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

// Highway compiles this file once per instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grouping/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leakbound::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The sum for so many columns fits a byte, so twice as many rows go through each instruction.
constexpr std::size_t kColumnsPerByte = 255 / kColumnDistance;

using Bytes = hn::CappedTag<std::uint8_t, 64>;
using Words = hn::CappedTag<std::uint16_t, 32>;
using Sums = hn::CappedTag<std::int32_t, 16>;

/// From `row` to the rows at `others`, over some columns. `by_column` points at the first column.
HWY_INLINE hn::Vec<Bytes> partial_distances(const std::uint8_t* by_column, std::size_t stride,
                                            std::size_t ranked_columns, std::size_t columns,
                                            std::size_t row, std::size_t others) {
  const Bytes bytes;
  const auto most = hn::Set(bytes, kColumnDistance);
  auto sum = hn::Zero(bytes);
  std::size_t column = 0;
  for (; column < ranked_columns; ++column, by_column += stride) {
    const auto own = hn::Set(bytes, by_column[row]);
    const auto theirs = hn::LoadU(bytes, by_column + others);
    sum = hn::Add(sum, hn::Min(hn::Sub(hn::Max(own, theirs), hn::Min(own, theirs)), most));
  }
  for (; column < columns; ++column, by_column += stride) {
    const auto same = hn::Eq(hn::Set(bytes, by_column[row]), hn::LoadU(bytes, by_column + others));
    sum = hn::Add(sum, hn::IfThenZeroElse(same, most));
  }
  return sum;
}

void measure_from(const Points& points, const std::uint8_t* by_column, std::size_t stride,
                  std::size_t row, std::uint16_t* distances) {
  const Words words;
  const hn::Rebind<std::uint8_t, Words> narrow;
  const std::size_t columns = points.columns;
  const std::size_t ranked = points.ranked_columns;
  alignas(64) std::array<std::uint8_t, 64> parts{};
  for (std::size_t first = 0; first < columns; first += kColumnsPerByte) {
    const std::size_t count = std::min(kColumnsPerByte, columns - first);
    const std::size_t ranked_count = std::clamp(ranked, first, first + count) - first;
    for (std::size_t others = 0; others < stride; others += hn::Lanes(Bytes())) {
      hn::Store(
          partial_distances(by_column + first * stride, stride, ranked_count, count, row, others),
          Bytes(), parts.data());
      for (std::size_t part = 0; part < hn::Lanes(Bytes()); part += hn::Lanes(words)) {
        std::uint16_t* const out = distances + others + part;
        const auto more = hn::PromoteTo(words, hn::LoadU(narrow, parts.data() + part));
        hn::StoreU(first == 0 ? more : hn::SaturatedAdd(hn::LoadU(words, out), more), words, out);
      }
    }
  }
}

HWY_INLINE hn::Vec<Sums> load_wide(const std::uint16_t* distances) {
  return hn::PromoteTo(Sums(), hn::LoadU(hn::Rebind<std::uint16_t, Sums>(), distances));
}

void sum_rows(const std::uint16_t* table, std::size_t stride, std::span<const Seat> rows,
              std::int32_t* sums) {
  for (std::size_t others = 0; others < stride; others += hn::Lanes(Sums())) {
    auto sum = hn::Zero(Sums());
    for (const Seat row : rows) {
      sum = hn::Add(sum, load_wide(table + row * stride + others));
    }
    hn::StoreU(sum, Sums(), sums + others);
  }
}

void shift_sums(const std::uint16_t* gained, const std::uint16_t* lost, std::size_t stride,
                std::int32_t* sums, std::int32_t* other_sums) {
  const Sums wide;
  for (std::size_t row = 0; row < stride; row += hn::Lanes(wide)) {
    const auto change = hn::Sub(load_wide(gained + row), load_wide(lost + row));
    hn::StoreU(hn::Add(hn::LoadU(wide, sums + row), change), wide, sums + row);
    hn::StoreU(hn::Sub(hn::LoadU(wide, other_sums + row), change), wide, other_sums + row);
  }
}

/// Each lane keeps its least keys in order. A key is a mean distance, with the group's number in
/// its low bits.
void keep_nearest(const std::int32_t* sums, std::size_t stride, std::span<const float> per_row,
                  std::int32_t* nearest) {
  constexpr int kGroupBits = std::bit_width(kBlockRows - 1);
  constexpr float kStepsPerUnit = 4;
  const Sums wide;
  const hn::Rebind<float, Sums> reals;
  for (std::size_t row = 0; row < stride; row += hn::Lanes(wide)) {
    std::array<hn::Vec<Sums>, kNearGroups> least{};
    least.fill(hn::Set(wide, std::numeric_limits<std::int32_t>::max()));
    for (std::size_t group = 0; group < per_row.size(); ++group) {
      const auto mean = hn::Mul(hn::ConvertTo(reals, hn::LoadU(wide, sums + group * stride + row)),
                                hn::Set(reals, kStepsPerUnit * per_row[group]));
      auto key = hn::Or(hn::ShiftLeft<kGroupBits>(hn::ConvertTo(wide, mean)),
                        hn::Set(wide, static_cast<std::int32_t>(group)));
      HWY_UNROLL(kNearGroups)
      for (auto& kept : least) {
        const auto greater = hn::Max(kept, key);
        kept = hn::Min(kept, key);
        key = greater;
      }
    }
    for (std::size_t rank = 0; rank < kNearGroups; ++rank) {
      hn::StoreU(hn::And(least[rank], hn::Set(wide, (1U << kGroupBits) - 1)), wide,
                 nearest + rank * stride + row);
    }
  }
}

}  // namespace
}  // namespace leakbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leakbound {

HWY_EXPORT(measure_from);
HWY_EXPORT(sum_rows);
HWY_EXPORT(shift_sums);
HWY_EXPORT(keep_nearest);

void Distances::measure(const Points& points, std::span<const std::uint32_t> rows) {
  constexpr std::size_t kWidestVector = 64;
  rows_ = rows.size();
  // An odd number of vectors, or the same place in every row would share one set of the cache.
  stride_ = (((rows_ + kWidestVector - 1) / kWidestVector) | 1U) * kWidestVector;
  by_column_.assign(points.columns * stride_, 0);
  for (std::size_t row = 0; row < rows_; ++row) {
    const std::span<const std::uint8_t> point = points[rows[row]];
    for (std::size_t column = 0; column < points.columns; ++column) {
      by_column_[column * stride_ + row] = point[column];
    }
  }
  table_.resize(std::max(table_.size(), (rows_ + 1) * stride_));
  for (std::size_t row = 0; row < rows_; ++row) {
    HWY_DYNAMIC_DISPATCH(measure_from)
    (points, by_column_.data(), stride_, row, table_.data() + row * stride_);
  }
  std::fill_n(table_.data() + empty_seat() * stride_, stride_, 0);
}

void Distances::sum_by_group(std::size_t group, std::span<const Seat> members) {
  sums_.resize(std::max(sums_.size(), (group + 1) * stride_));
  HWY_DYNAMIC_DISPATCH(sum_rows)(table_.data(), stride_, members, sums_.data() + group * stride_);
}

void Distances::trade(Seat seat, std::size_t from, std::size_t to, Seat back) {
  HWY_DYNAMIC_DISPATCH(shift_sums)
  (from_seat(seat).data(), from_seat(back).data(), stride_, sums_.data() + to * stride_,
   sums_.data() + from * stride_);
}

void Distances::find_nearest_groups(std::span<const float> per_member) {
  nearest_.resize(kNearGroups * stride_);
  HWY_DYNAMIC_DISPATCH(keep_nearest)(sums_.data(), stride_, per_member, nearest_.data());
}

}  // namespace leakbound
#endif
