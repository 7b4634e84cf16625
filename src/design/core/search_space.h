#pragma once

#include <optional>
#include <vector>

#include "design/core/plan.h"
#include "solver/regions/criterion_regions.h"
#include "solver/regions/several.h"

namespace leakbound {

/// Whether the problem's bounds, on known distributions, are more than one region of one secret.
bool needs_several_regions(const Problem& problem);

/// A plan's problem as the solver sees it. The inputs are always those of the plan's own source.
class SearchSpace {
 public:
  /// With `as_several`, the source lists the lifts of each bound in turn, even if there is only
  /// one. Throws InputError when they are too many. `plan` must outlive it.
  SearchSpace(const Plan& plan, bool as_several);

  [[nodiscard]] bool is_several() const { return listed_.has_value(); }
  [[nodiscard]] const Source& source() const { return listed_ ? *listed_ : plan_.numbered.source; }
  [[nodiscard]] Regions regions(double margin = kDesignMargin) const;

 private:
  struct Inputs;
  /// The rows of one secret value that the earlier releases show in one way, by input.
  using RowsByInput = std::map<std::uint32_t, double>;

  void add_weighting(const Counts& counts, const Inputs& inputs, bool is_weighted);
  void add_part(Several::Part part, const std::vector<RowsByInput>& rows,
                const std::vector<double>& totals, const Inputs& inputs);

  const Plan& plan_;
  std::optional<Source> listed_;
  /// Without their regions, which depend on the margin.
  std::vector<Several::Part> parts_;
  /// The criterion of each part, and the number of limits on means.
  std::vector<Criterion> criteria_;
  std::uint32_t limits_ = 0;
};

/// Throws ConflictingDemands when the earlier releases exceed the bound by themselves.
void require_room_after_earlier(const Plan& plan);

}  // namespace leakbound
