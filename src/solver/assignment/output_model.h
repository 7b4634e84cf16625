#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "solver/assignment/output_floor.h"
#include "solver/core/linear_program.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The rows and columns that confine one output v to a region. Every output gets a copy.
///
/// The first rows, one for each secret value s, are the links. The moves into v add P(v|s) to
/// them, and the model's own columns, called pieces, must take it away again. Any mix of pieces
/// that meets the other rows lies within the aimed region, so a curved region is approached from
/// inside and a search that stops early is still feasible.
class OutputModel {
 public:
  struct Piece {
    /// Row rows().size() stands for the row that all outputs share.
    LinearProgram::Column column;
    /// The row whose slack it replaces in the first basis.
    std::optional<std::uint32_t> basic_for{};
  };

  /// The model's part of the dual solution. Any values at all give valid prices.
  struct Duals {
    std::span<const double> own;
    double shared = 0;
  };

  /// The floor and the allowance are those of an OutputFloor::Proof, for the stated region.
  struct Price {
    double floor = 0;
    double allowance = 0;
    /// The pieces that would improve the program.
    std::vector<Piece> pieces{};
  };

  /// The program counts probability in units of 1 / `scale`.
  OutputModel(std::vector<double> prior, const Regions& regions, double scale);

  [[nodiscard]] const std::vector<LinearProgram::Row>& rows() const { return rows_; }
  [[nodiscard]] LinearProgram::Row shared_row() const;
  [[nodiscard]] const std::vector<Piece>& first_pieces() const { return pieces_; }
  /// Further pieces, with which the model allows an output that has these lifts if the region does.
  [[nodiscard]] std::vector<Piece> pieces_for(std::span<const double> lifts) const;
  [[nodiscard]] bool is_curved() const { return curved_; }

  [[nodiscard]] Price price(const Duals& duals) const;
  /// `largest_links` holds, for each s, the greatest magnitude of any output's link dual.
  [[nodiscard]] double shared_allowance(double shared_dual,
                                        std::span<const double> largest_links) const;
  /// What to add to the dual of link s. A lift that can be huge would magnify the solver's
  /// tolerance in the floor, whereas raising its link costs the bound only that tolerance.
  [[nodiscard]] double link_padding(std::size_t s) const;

 private:
  using Range = std::pair<double, double>;

  std::uint32_t add_row(double lowest, double highest);
  void add_rays(const std::vector<std::vector<double>>& rays);
  void add_separable();
  void add_first_steps(std::size_t s);
  [[nodiscard]] Piece step(std::size_t s, double lift) const;
  [[nodiscard]] double dual_of(std::size_t row, const Duals& duals) const {
    return row < rows_.size() ? duals.own[row] : duals.shared;
  }
  [[nodiscard]] std::optional<double> level_price(const Duals& duals) const;

  std::vector<double> prior_;
  OutputFloor floor_;
  Region aimed_;
  double scale_;
  std::vector<Range> aimed_ranges_;
  bool curved_ = false;

  std::vector<LinearProgram::Row> rows_;
  std::vector<Piece> pieces_;
  std::optional<std::uint32_t> first_share_row_;
  std::optional<std::uint32_t> balance_row_;
  std::optional<std::uint32_t> level_row_;
  /// What the share rows are multiplied by, and what the level row is.
  std::vector<double> share_scales_;
  double level_scale_ = 1;
};

}  // namespace leakbound
