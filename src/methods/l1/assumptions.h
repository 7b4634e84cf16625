#pragma once

#include <cstddef>
#include <string>

#include "info/source.h"
#include "leakbound/error.h"
#include "leakbound/matrix.h"

namespace leakbound::l1 {

/// What a result needs and does not have, as a phrase that can follow "needs". The public functions
/// turn it into an InputError, the method into a refusal, and the bounds into a reason.
class Unmet : public Error {
 public:
  using Error::Error;
};

template <typename Compute>
auto or_input_error(const Compute& compute) {
  try {
    return compute();
  } catch (const Unmet& unmet) {
    throw InputError(std::string("the l1 approximation needs ") + unmet.what());
  }
}

/// Throws InputError unless `joint` is a distribution, at some scale, with positive marginals.
Source checked_source(const Matrix& joint);

/// Throws InputError unless `value` is finite and not negative.
void check_bound(const char* name, double value);

/// Throws InputError for a cap of no outputs.
std::size_t checked_cap(std::size_t max_outputs);

}  // namespace leakbound::l1
