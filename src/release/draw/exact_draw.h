// Draws a release whose counts are settled before any row is read.
//
// Independent draws let the sizes of the groups vary, and a reader who has the kernel can solve the
// sizes for who went where. Here the design's expected counts are rounded together, and each
// cohort's outputs are dealt to its rows in a uniformly random order. Each row keeps the kernel's
// chances. When the sizes cannot vary at all, the other rows of the file tell a reader nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "release/draw/joint_rounding.h"
#include "release/draw/ledger.h"
#include "release/draw/sampler.h"

namespace leakbound {

/// A cohort is the rows that agree on all that the mechanism reads, on the secret and on any survey
/// weight. The router must outlive it.
class ExactDraw {
 public:
  /// Throws InputError when the router's columns, or the design's counts, show that the table
  /// cannot be the design's own.
  ExactDraw(const Router& router, const RandomKey& seed);

  /// `cells` are of the router's columns. Throws InputError when the design had no such row. Safe
  /// to call from several threads.
  [[nodiscard]] std::size_t cohort_of(const Cells& cells) const;
  /// Gives the next row of `cohort` a place in its route. Throws InputError when the design had no
  /// more such rows.
  std::size_t deal(std::size_t cohort);

  /// What has been drawn once every row is dealt.
  [[nodiscard]] const Drawn& drawn() const { return drawn_; }
  /// Whether every draw gives each line the same number of rows.
  [[nodiscard]] bool has_fixed_sizes() const { return has_fixed_sizes_; }
  /// Whether the sizes were all but whole, yet making them whole would have broken the bound.
  [[nodiscard]] bool lacks_room() const { return lacks_room_; }

 private:
  void fix_sizes(std::vector<ExpectedCount>& table);
  [[nodiscard]] bool meets_bound(const std::vector<ExpectedCount>& table) const;

  const Routes& routes_;
  Columns columns_;
  std::vector<std::size_t> positions_;
  Recoder recoder_;
  /// The coded cells of each cohort, in order.
  std::vector<Cells> cohorts_;
  std::vector<Urn> urns_;
  RandomStream random_;
  Drawn drawn_;
  bool has_fixed_sizes_ = false;
  bool lacks_room_ = false;
};

/// `how` ends the sentence "this one ...".
[[noreturn]] void refuse_other_table(const std::string& how);

}  // namespace leakbound
