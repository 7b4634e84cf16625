#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "leakbound/error.h"

namespace leakbound {

/// What Mechanism::certify() throws when a kernel breaks its bound on the rows. It names the
/// outputs at fault, so that a design can mend them without checking the same kernel again.
struct Rejection : BoundError {
  Rejection(const std::string& why, std::vector<std::uint32_t> failing)
      : BoundError(why), failing_outputs(std::move(failing)) {}

  std::vector<std::uint32_t> failing_outputs;
};

}  // namespace leakbound
