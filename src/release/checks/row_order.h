#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace leakbound {

/// The natural logarithm of how much better than a shuffle some simple patterns (runs, cycles and
/// drifts) predict the order within each of `sequences`. Values are numbers below `values`.
///
/// It is a likelihood ratio, so on sequences that were shuffled it exceeds ln x with probability at
/// most 1/x, however short they are and however many values they have.
double evidence_of_order(const std::vector<std::vector<std::uint32_t>>& sequences,
                         std::uint32_t values);

/// The most that the chance of a warning about a shuffled table can be, over all its columns and
/// partitions.
inline constexpr double kOrderFalseAlarms = 0.005;

/// Notices when the order of the rows follows a column. A release keeps that order, so a row's
/// position would tell what the mechanism was to hide. Its memory does not grow with the rows.
class RowOrder {
 public:
  /// One column's cell in a tuple, and the number of the tuple's kept cells. Those are published,
  /// so only the order among rows that share them matters.
  struct Reading {
    std::string_view cell;
    std::uint32_t stratum = 0;
  };
  using Reader = std::function<Reading(std::size_t worker, std::size_t tuple)>;

  explicit RowOrder(std::size_t workers) : extents_(workers) {}

  /// Takes the next rows of the table, as the numbers that a worker's Tally gave them.
  void add_rows(std::size_t worker, std::span<const std::size_t> tuples);

  /// For a shuffled table this is true with a chance of at most `false_alarms`.
  [[nodiscard]] bool follows(const Reader& column, double false_alarms) const;

 private:
  /// Where the rows of one tuple or value lie.
  struct Extent {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t rows = 0;
  };
  struct Sampled {
    std::size_t worker;
    std::size_t tuple;
  };

  void halve_sample();
  [[nodiscard]] bool sample_has_pattern(const Reader& column, double false_alarms) const;
  [[nodiscard]] bool has_confined_value(const Reader& column, double false_alarms) const;

  /// By worker and tuple.
  std::vector<std::vector<Extent>> extents_;
  /// Of the runs of neighbouring rows that make up the table, one in every `stride_`.
  std::vector<Sampled> sample_;
  std::uint64_t stride_ = 1;
  std::uint64_t rows_ = 0;
};

}  // namespace leakbound
