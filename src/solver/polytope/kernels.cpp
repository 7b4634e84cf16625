#include "solver/polytope/kernels.h"

#include <algorithm>
#include <array>

#include "model/source.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/polytope/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's headers must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leakbound::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kRowPadding>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector p_log_p(Vector p) {
  const Tag d;
  const Vector positive = hn::Max(p, hn::Set(d, 1e-300));
  return hn::Mul(positive, hn::Log(d, positive));
}

void score_neighbours_for_target(std::span<const BasicRow> rows, const Entering& entering,
                                 double* scores) {
  const Tag d;
  for (std::size_t j = 0; j < entering.count; j += hn::Lanes(d)) {
    const Vector direction = hn::LoadU(d, entering.direction + j);
    // The step is kept as a fraction, so that the ratio test divides only once.
    Vector room = hn::LoadU(d, entering.range + j);
    Vector rate = hn::Set(d, 1);
    Vector cost = hn::LoadU(d, entering.cost + j);
    for (const BasicRow& row : rows) {
      const Vector entry = hn::LoadU(d, row.entries + j);
      const Vector row_rate = hn::Abs(entry);
      const Vector row_room =
          hn::IfThenElse(hn::Gt(hn::Mul(entry, direction), hn::Zero(d)), hn::Set(d, row.room_below),
                         hn::Set(d, row.room_above));
      const auto blocks = hn::And(hn::Gt(row_rate, hn::Set(d, kLeastPivot)),
                                  hn::Lt(hn::Mul(row_room, rate), hn::Mul(room, row_rate)));
      room = hn::IfThenElse(blocks, row_room, room);
      rate = hn::IfThenElse(blocks, row_rate, rate);
      cost = hn::NegMulAdd(entry, hn::Set(d, row.cost), cost);
    }
    const Vector step = hn::Mul(hn::Div(room, rate), direction);
    Vector score = hn::Sub(hn::Mul(step, cost),
                           p_log_p(hn::Mul(step, hn::LoadU(d, entering.entropy_scale + j))));
    for (const BasicRow& row : rows) {
      if (row.entropy_scale > 0) {
        const Vector value =
            hn::NegMulAdd(step, hn::LoadU(d, row.entries + j), hn::Set(d, row.value));
        score = hn::Sub(score, p_log_p(hn::Mul(value, hn::Set(d, row.entropy_scale))));
      }
    }
    hn::StoreU(score, d, scores + j);
  }
}

void eliminate_for_target(double* matrix, std::size_t rows, std::size_t stride, std::size_t row,
                          std::size_t column) {
  const Tag d;
  double* pivot_row = matrix + row * stride;
  const Vector inverse = hn::Set(d, 1 / pivot_row[column]);
  for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
    hn::StoreU(hn::Mul(hn::LoadU(d, pivot_row + j), inverse), d, pivot_row + j);
  }
  pivot_row[column] = 1;
  for (std::size_t i = 0; i < rows; ++i) {
    double* other = matrix + i * stride;
    if (i == row || other[column] == 0) {
      continue;
    }
    const Vector factor = hn::Set(d, other[column]);
    for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
      hn::StoreU(hn::NegMulAdd(factor, hn::LoadU(d, pivot_row + j), hn::LoadU(d, other + j)), d,
                 other + j);
    }
  }
}

void subtract_rows_for_target(const double* start, const double* matrix,
                              std::span<const double> factors, std::size_t stride, double* result) {
  const Tag d;
  for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
    Vector total = hn::LoadU(d, start + j);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      total = hn::NegMulAdd(hn::Set(d, factors[i]), hn::LoadU(d, matrix + i * stride + j), total);
    }
    hn::StoreU(total, d, result + j);
  }
}

void largest_products_for_target(const double* matrix, std::span<const double> factors,
                                 std::size_t stride, double* result) {
  const Tag d;
  for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
    Vector largest = hn::Zero(d);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      largest =
          hn::Max(largest, hn::Mul(hn::Set(d, factors[i]), hn::LoadU(d, matrix + i * stride + j)));
    }
    hn::StoreU(largest, d, result + j);
  }
}

std::size_t list_breakpoints_for_target(const double* entries, double sign, const double* point,
                                        const double* lower, const double* upper,
                                        const double* reduced, double limit, std::size_t stride,
                                        std::uint32_t* listed, double* ratios) {
  const Tag d;
  std::size_t count = 0;
  for (std::size_t j = 0; j < stride; j += hn::Lanes(d)) {
    const Vector rate = hn::Mul(hn::Set(d, sign), hn::LoadU(d, entries + j));
    const Vector value = hn::LoadU(d, point + j);
    const auto rises =
        hn::And(hn::Gt(rate, hn::Set(d, kLeastDualPivot)), hn::Lt(value, hn::LoadU(d, upper + j)));
    const auto falls =
        hn::And(hn::Lt(rate, hn::Set(d, -kLeastDualPivot)), hn::Gt(value, hn::LoadU(d, lower + j)));
    const auto is_near =
        hn::Le(hn::Abs(hn::LoadU(d, reduced + j)), hn::Mul(hn::Set(d, limit), hn::Abs(rate)));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, hn::And(hn::Or(rises, falls), is_near), bits.data());
    for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
      listed[count] = static_cast<std::uint32_t>(j + lane);
      count += (bits[0] >> lane) & 1U;
    }
  }
  for (std::size_t k = 0; k < count; ++k) {
    ratios[k] = std::abs(reduced[listed[k]] / entries[listed[k]]);
  }
  return count;
}

}  // namespace leakbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leakbound {

HWY_EXPORT(score_neighbours_for_target);
HWY_EXPORT(eliminate_for_target);
HWY_EXPORT(subtract_rows_for_target);
HWY_EXPORT(largest_products_for_target);
HWY_EXPORT(list_breakpoints_for_target);

void largest_products(const double* matrix, std::span<const double> factors, std::size_t stride,
                      double* result) {
  HWY_DYNAMIC_DISPATCH(largest_products_for_target)(matrix, factors, stride, result);
}

std::size_t list_breakpoints(const double* entries, double sign, const double* point,
                             const double* lower, const double* upper, const double* reduced,
                             double limit, std::size_t stride, std::uint32_t* listed,
                             double* ratios) {
  return HWY_DYNAMIC_DISPATCH(list_breakpoints_for_target)(entries, sign, point, lower, upper,
                                                           reduced, limit, stride, listed, ratios);
}

void score_neighbours(std::span<const BasicRow> rows, const Entering& entering, double* scores) {
  HWY_DYNAMIC_DISPATCH(score_neighbours_for_target)(rows, entering, scores);
}

void eliminate(double* matrix, std::size_t rows, std::size_t stride, std::size_t row,
               std::size_t column) {
  HWY_DYNAMIC_DISPATCH(eliminate_for_target)(matrix, rows, stride, row, column);
}

void subtract_rows(const double* start, const double* matrix, std::span<const double> factors,
                   std::size_t stride, double* result) {
  HWY_DYNAMIC_DISPATCH(subtract_rows_for_target)(start, matrix, factors, stride, result);
}

void score_neighbours_plain(std::span<const BasicRow> rows, const Entering& entering,
                            double* scores) {
  for (std::size_t j = 0; j < entering.count; ++j) {
    double step = entering.range[j];
    double cost = entering.cost[j];
    for (const BasicRow& row : rows) {
      const double fall = row.entries[j] * entering.direction[j];
      if (std::abs(fall) > kLeastPivot) {
        step = std::min(step, (fall > 0 ? row.room_below : row.room_above) / std::abs(fall));
      }
      cost -= row.entries[j] * row.cost;
    }
    step *= entering.direction[j];
    scores[j] = step * cost + entropy_term(step * entering.entropy_scale[j]);
    for (const BasicRow& row : rows) {
      scores[j] += entropy_term((row.value - step * row.entries[j]) * row.entropy_scale);
    }
  }
}

}  // namespace leakbound
#endif
