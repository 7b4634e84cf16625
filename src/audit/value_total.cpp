#include "audit/value_total.h"

#include <cmath>
#include <numbers>

namespace leakbound {
namespace {

/// The z beyond which a standard normal lies, on either side, with probability `risk`.
double normal_quantile(double risk) {
  double low = 0;
  double high = 40;
  for (int i = 0; i < 64; ++i) {
    const double z = (low + high) / 2;
    (std::erfc(z / std::numbers::sqrt2) > risk ? low : high) = z;
  }
  return high;
}

}  // namespace

Frequency frequency_of(const Cells& value, const ValueTotal& total, double rows, double risk) {
  // The other half of the risk went to the parts that are not identified.
  const double z = normal_quantile(total.identified ? risk : risk / 2);
  // As in Wilson's interval, the second term keeps it honest where few draws went either way.
  const double margin =
      z * std::sqrt(total.linear.variance + std::pow(z * total.linear.largest_step, 2));
  const double centre = within(total.linear.rows, total.linear_sure);
  Limits interval = total.interval;
  add_to(interval,
         {within(centre - margin, total.linear_sure), within(centre + margin, total.linear_sure)});

  const double share = std::min(total.rows / rows, 1.0);
  Limits range{share, share};
  if (!total.identified) {
    range = {within((total.range.lower + total.linear_fitted) / rows, {0, share}),
             within((total.range.upper + total.linear_fitted) / rows, {share, 1})};
  }
  return {.value = value,
          .share = share,
          .lower = std::min(interval.lower / rows, range.lower),
          .upper = within(interval.upper / rows, {range.upper, 1}),
          .identified = total.identified,
          .range_lowest = range.lower,
          .range_highest = range.upper};
}

}  // namespace leakbound
