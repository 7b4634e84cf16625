#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace leakbound {

/// The vector kernels take rows whose length is a multiple of this.
inline constexpr std::size_t kRowPadding = 8;
constexpr std::size_t padded(std::size_t length) {
  return (length + kRowPadding - 1) / kRowPadding * kRowPadding;
}

/// Smaller entries of a tableau are taken as zero.
inline constexpr double kLeastPivot = 1e-11;
inline constexpr double kLeastDualPivot = 1e-9;

/// One row of a tableau, with what is known of its basic variable.
struct BasicRow {
  const double* entries;
  double value;
  double room_below;
  double room_above;
  double cost;           ///< Linear cost per unit.
  double entropy_scale;  ///< Zero when the variable adds no entropy.
};

/// The variables that could enter, each array padded to `count`.
struct Entering {
  std::size_t count;
  const double* direction;  ///< 1 from the lower bound, -1 from the upper, 0 when it cannot move.
  const double* range;
  const double* cost;
  const double* entropy_scale;  ///< Such a variable enters from zero.
};

/// For each variable, follows its edge to the next vertex, and writes the entropy there plus the
/// change in linear cost.
void score_neighbours(std::span<const BasicRow> rows, const Entering& entering, double* scores);
/// The same without vector instructions, as the reference for tests and benchmarks.
void score_neighbours_plain(std::span<const BasicRow> rows, const Entering& entering,
                            double* scores);

/// Scales one row of `matrix` to have 1 in `column`, and clears that column from the other rows.
void eliminate(double* matrix, std::size_t rows, std::size_t stride, std::size_t row,
               std::size_t column);

/// result = start - sum over i of factors[i] * (row i of matrix)
void subtract_rows(const double* start, const double* matrix, std::span<const double> factors,
                   std::size_t stride, double* result);

/// result = the greatest of 0 and factors[i] * (row i of matrix), entry by entry
void largest_products(const double* matrix, std::span<const double> factors, std::size_t stride,
                      double* result);

/// The dual ratio test on one row of a tableau. A variable is listed when it has room to move so
/// that sign * entry * move > 0, and its reduced cost is at most `limit` times its entry.
/// `listed` and `ratios` need room for `stride` entries. Returns how many there are.
std::size_t list_breakpoints(const double* entries, double sign, const double* point,
                             const double* lower, const double* upper, const double* reduced,
                             double limit, std::size_t stride, std::uint32_t* listed,
                             double* ratios);

}  // namespace leakbound
