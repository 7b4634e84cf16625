#include "solver/regions/criterion_regions.h"

#include <algorithm>
#include <cmath>

#include "leakbound/error.h"
#include "model/source.h"

namespace leakbound {
namespace {

using Shape = Region::Shape;

// No lift of a table that can be designed for comes near e^100, and its square is still finite.
constexpr double kLargestLogLift = 100;

// Turns a stated bound into the one to work with, given a margin on its own scale.
using Adjust = double (*)(double epsilon, double margin);

double inside(double epsilon, double margin) {
  return std::clamp(std::max(epsilon, kSmallestExactBound) - margin, 0.0, epsilon);
}

// For a bound so small that it holds only to a tolerance, accept what is inside that tolerance.
double tolerated(double epsilon, double margin) {
  return std::max(epsilon, kSmallestExactBound) - margin;
}

// Rounding errors in a lift are absolute, so a lower bound near zero needs a wider relative margin.
double floor_of(double epsilon, double margin, Adjust adjust) {
  return std::max(std::exp(-adjust(epsilon, margin)),
                  epsilon > 1 ? std::exp(-epsilon) + margin : 0);
}

double ceiling_of(double epsilon, double margin, Adjust adjust) {
  return std::exp(std::min(adjust(epsilon, margin), kLargestLogLift));
}

// A measure that grows as the square of the lifts' distance from 1 feels their errors less.
double quadratic_margin(double epsilon, double margin) {
  return margin * std::sqrt(std::clamp(epsilon, kSmallestExactBound, 1.0));
}

Region lift(const Criterion& c, double margin, Adjust adjust) {
  return {.lowest = floor_of(c.epsilon_lower.value_or(c.epsilon), margin, adjust),
          .highest = ceiling_of(c.epsilon_upper.value_or(c.epsilon), margin, adjust)};
}

Region max_lift(const Criterion& c, double margin, Adjust adjust) {
  return {.lowest = 0, .highest = ceiling_of(c.epsilon, margin, adjust)};
}

Region ldp(const Criterion& c, double margin, Adjust adjust) {
  return {.shape = Shape::kRatio, .lowest = floor_of(c.epsilon, margin, adjust)};
}

Region l1(const Criterion& c, double margin, Adjust adjust) {
  return {.shape = Shape::kBall, .level = std::min(adjust(c.epsilon, margin), 2.0)};
}

Region weighted_l1(const Criterion& c, double margin, Adjust adjust) {
  Region region = l1(c, margin, adjust);
  region.shape = Shape::kWeighted;
  return region;
}

Region chi2(const Criterion& c, double margin, Adjust adjust) {
  const double radius =
      std::min(adjust(c.epsilon, margin * std::max(c.epsilon, 1.0)), std::exp(kLargestLogLift));
  return {.shape = Shape::kBall, .divergence = Divergence::square(), .level = radius * radius};
}

Region alpha_lift(const Criterion& c, double margin, Adjust adjust) {
  const double alpha = c.alpha.value();
  // Beyond this the powers lose their precision, and max-lift is within ln(1 / P(s)) / alpha.
  if (alpha > 1e9) {
    Criterion nearest = c;
    nearest.epsilon += margin > 0 || c.epsilon == 0 ? 0 : kLargestLogLift / alpha;
    return max_lift(nearest, margin, adjust);
  }
  const double epsilon =
      std::min(adjust(c.epsilon, quadratic_margin(c.epsilon * alpha, margin)), kLargestLogLift);
  return {.shape = Shape::kBall,
          .divergence = Divergence::power(alpha, std::min(c.epsilon, kLargestLogLift)),
          .level = std::exp(alpha * (epsilon - std::min(c.epsilon, kLargestLogLift))) *
                   -std::expm1(-alpha * epsilon)};
}

Region mi(const Criterion& c, double margin, Adjust adjust) {
  return {.shape = Shape::kAverage,
          .divergence = Divergence::relative_entropy(),
          .level = adjust(c.epsilon, quadratic_margin(c.epsilon, margin)) * kNatsPerBit};
}

Region region_by_definition(const Criterion& c, double margin, Adjust adjust) {
  switch (traits_of(c).id) {
    case CriterionId::kLift:
      return lift(c, margin, adjust);
    case CriterionId::kMaxLift:
      return max_lift(c, margin, adjust);
    case CriterionId::kAlphaLift:
      return alpha_lift(c, margin, adjust);
    case CriterionId::kChi2:
      return chi2(c, margin, adjust);
    case CriterionId::kL1:
      return l1(c, margin, adjust);
    case CriterionId::kWeightedL1:
      return weighted_l1(c, margin, adjust);
    case CriterionId::kLdp:
      return ldp(c, margin, adjust);
    case CriterionId::kMi:
      return mi(c, margin, adjust);
    case CriterionId::kParity:
      return {.shape = Shape::kPairs, .level = std::min(adjust(c.epsilon, margin), 2.0)};
  }
  throw Error("the search has no region for criterion " + c.name);
}

Region adjusted_region(const Criterion& criterion, double margin, Adjust adjust) {
  if (find_criterion(criterion.name) == nullptr) {
    throw InputError("unknown criterion " + criterion.name);
  }
  const Region region = region_by_definition(criterion, margin, adjust);
  // Lifts average to 1, so a set that allows none above 1, or none below, is a point.
  const bool closed = region.shape == Shape::kBox     ? region.lowest >= 1 || region.highest <= 1
                      : region.shape == Shape::kRatio ? region.lowest >= 1
                                                      : region.level <= 0;
  return closed ? Region::point() : region;
}

}  // namespace

Region region_of(const Criterion& criterion, double margin) {
  return adjusted_region(criterion, margin, inside);
}

Regions regions_of(const Criterion& criterion, double margin) {
  return {.stated = region_of(criterion, 0),
          .accepted = adjusted_region(criterion, margin / 2, tolerated),
          .aimed = region_of(criterion, margin)};
}

}  // namespace leakbound
