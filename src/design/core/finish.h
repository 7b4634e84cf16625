#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "base/message.h"
#include "design/core/plan.h"
#include "leakbound/error.h"

namespace leakbound {

/// No mechanism was found that meets all of a problem's demands. A larger epsilon may allow one.
class ConflictingDemands : public InputError {
 public:
  using InputError::InputError;
};

/// What a route found: a certified mechanism, and the bounds that it proved on the way.
struct Finding {
  Mechanism mechanism;
  /// No mechanism keeps more information.
  double most_bits = 0;
  /// For accuracy utility: the mechanism's expected loss, and the least that any could lose.
  std::optional<double> loss{};
  std::optional<double> least_loss{};
  /// How near its bound the utility must be to count as optimal. Large costs widen this. It is
  /// infinite when optimality follows from that of the designs which the mechanism was made from.
  double closed_gap = kOptimalGap;
  std::string bound_source{};
  decltype(Design::details) details{};
  Remarks remarks{};
};

/// I(T;U) in bits, when H(T|U) is `nats_left`.
inline double bits_kept(const Source& source, double nats_left) {
  return (target_entropy(source) - nats_left) / kNatsPerBit;
}

/// Calls a Design or a CurveResult optimal if its utility is within `closed_gap` of its bound. The
/// bounds are first made consistent with the mechanism, which keeps `bits`: a bound can cross the
/// utility by rounding, or because an epsilon below kSmallestExactBound is certified only to that
/// tolerance.
template <typename Result>
void judge_optimality(Result& result, double bits, double closed_gap = kOptimalGap) {
  result.upper_bound_bits = std::max(result.upper_bound_bits, bits);
  double gap = result.upper_bound_bits - bits;
  if (result.loss) {
    result.loss_lower_bound = std::min(result.loss_lower_bound, result.loss);
    gap = *result.loss - result.loss_lower_bound.value_or(0);
  }
  if (gap <= closed_gap) {
    result.status = Status::kOptimal;
  }
}

/// The end of every route. It settles the bounds and the status, records whether the search was cut
/// short, and adds the remarks that any mechanism may call for.
Design finish(const Plan& plan, Finding found);

/// A design's utility and the most that any could have. A loss is negated, so more is better.
struct Yield {
  double achieved = 0;
  double most = 0;
};

Yield yield_of(const Design& design);

}  // namespace leakbound
