#pragma once

#include <memory>

#include "certify/channel.h"
#include "certify/joint.h"
#include "leakbound/criterion.h"

namespace leakbound::certify {

/// Decides whether one output meets a criterion, exactly or with rounding against the mechanism.
class OutputTest {
 public:
  virtual ~OutputTest() = default;
  virtual bool allows(const Joint& joint, const Output& output) = 0;
};

/// Throws Error for a criterion that has no test.
std::unique_ptr<OutputTest> output_test(const Criterion& criterion);

}  // namespace leakbound::certify
