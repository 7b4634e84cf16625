#include "methods/l1/assumptions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/dense.h"

namespace leakbound::l1 {
namespace {

void check_positive(const char* line, const std::vector<double>& sums) {
  if (const auto zero = std::ranges::find(sums, 0.0); zero != sums.end()) {
    throw InputError(fmt::format("{} {} of the joint distribution is all zeros; leave it out", line,
                                 zero - sums.begin() + 1));
  }
}

}  // namespace

Source checked_source(const Matrix& joint) {
  const Matrix normalised = dense::normalised_joint(joint);
  check_positive("row", dense::row_sums(normalised));
  check_positive("column", dense::column_sums(normalised));
  return dense::source_of(normalised);
}

void check_bound(const char* name, double value) {
  if (!std::isfinite(value) || value < 0) {
    throw InputError(fmt::format("{} is {}, but must be finite, and 0 or more", name, value));
  }
}

std::size_t checked_cap(std::size_t max_outputs) {
  if (max_outputs == 0) {
    throw InputError("the number of outputs is 0, but must be 1 or more");
  }
  return max_outputs;
}

}  // namespace leakbound::l1
