#pragma once

#include "app/results/record.h"
#include "audit/evaluate/evaluation.h"

namespace leakbound::app {

/// For `evaluate`, and for `protect`. A figure that does not apply is null.
Record<Evaluation> evaluation_record();

}  // namespace leakbound::app
