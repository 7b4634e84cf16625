// How many rows of each secret value each group gets. That alone decides whether the bound holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "leakbound/criterion.h"
#include "solver/regions/region.h"

namespace leakbound {

/// The rows of each secret value in one group.
using GroupShape = std::vector<std::uint32_t>;

/// Says which shapes a group may have. The search relies on it, and the certificate does not.
class ShapeRule {
 public:
  /// `rows` are those of each secret value in the whole table, and must be positive. The criterion
  /// must be canonical, and bound each output.
  ShapeRule(const GroupShape& rows, const Criterion& criterion, std::size_t least_size);

  /// `stretch` first multiplies the distance of the shape's mix from the table's.
  [[nodiscard]] bool allows(std::span<const std::uint32_t> shape, double stretch = 1) const;

  [[nodiscard]] const GroupShape& rows() const { return rows_; }
  [[nodiscard]] const Criterion& criterion() const { return criterion_; }
  [[nodiscard]] const std::vector<double>& shares() const { return shares_; }
  [[nodiscard]] const Region& region() const { return region_; }
  [[nodiscard]] std::size_t least_size() const { return least_size_; }

 private:
  GroupShape rows_;
  Criterion criterion_;
  std::vector<double> shares_;
  Region region_;
  std::size_t least_size_;
};

/// The shapes of a row of groups.
struct ShapePlan {
  /// Each shape once.
  std::vector<GroupShape> shapes;
  /// For each group, which of them it has.
  std::vector<std::uint32_t> groups;
};

/// Allowed shapes that use up the table's rows, as small as it can find. Any run of the groups has
/// nearly the table's own mix of secrets. The table must have enough rows for one group.
ShapePlan plan_shapes(const ShapeRule& rule);

/// The least epsilon, to three digits, at which plan_shapes() was found to give several groups.
/// Nothing when no epsilon does.
std::optional<double> least_epsilon_to_divide(const GroupShape& rows, Criterion criterion,
                                              std::size_t least_size);

}  // namespace leakbound
