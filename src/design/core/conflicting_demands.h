#pragma once

#include "leakbound/error.h"

namespace leakbound {

/// No mechanism was found that meets all of a problem's demands. A larger epsilon may allow one.
class ConflictingDemands : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace leakbound
