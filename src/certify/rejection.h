#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "leakbound/error.h"

namespace leakbound {

/// What Mechanism::certify() throws when a kernel breaks its bound on the rows. It names the
/// outputs at fault, so that a design can mend them without checking the same kernel again.
class Rejection : public BoundError {
 public:
  Rejection(const std::string& why, std::vector<std::uint32_t> failing_outputs)
      : BoundError(why), failing_outputs_(std::move(failing_outputs)) {}

  [[nodiscard]] const std::vector<std::uint32_t>& failing_outputs() const {
    return failing_outputs_;
  }

 private:
  std::vector<std::uint32_t> failing_outputs_;
};

}  // namespace leakbound
