#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

namespace leakbound {

/// A bound at or below this holds to within it; any larger bound holds exactly.
inline constexpr double kSmallestExactBound = 1e-9;

/// A measure of what an output reveals about the secret, and the most that it may be.
struct Criterion {
  /// "lift", "max-lift", "alpha-lift", "chi2", "l1", "weighted-l1", "ldp", "mi" or "parity". A
  /// problem may also name "t-closeness" or "beta-likeness", with t or β as `epsilon`; its
  /// mechanism then carries the equal "l1" or "max-lift" bound.
  std::string name = "lift";
  double epsilon = 0;
  /// For "lift": a tighter bound on one side, -epsilon_lower <= ln lift <= epsilon_upper.
  std::optional<double> epsilon_lower{};
  std::optional<double> epsilon_upper{};
  /// For "alpha-lift": the order, above 1.
  std::optional<double> alpha{};
  /// The cap on outputs. "weighted-l1" needs one, which a problem defaults to the number of useful
  /// values.
  std::optional<std::size_t> max_outputs{};
  /// For secret columns that are bounded separately: a tighter bound on some of them, by name. The
  /// sides of "lift" shrink in proportion.
  std::map<std::string, double> epsilon_of{};

  bool operator==(const Criterion& other) const = default;
};

}  // namespace leakbound
