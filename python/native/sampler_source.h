#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "leakbound/arrow.h"

namespace leakbound::python {

/// A SparkSource of leakbound.spark as the core sees it. As for source_from_python(), call this
/// with the GIL, and use the result without it.
std::shared_ptr<const ArrowSource> remote_source_from_python(nanobind::handle source);

}  // namespace leakbound::python
