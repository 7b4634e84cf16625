#pragma once

#include <cstdint>
#include <vector>

#include "certify/channel.h"
#include "certify/sample.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound::certify {

/// The inputs of a kernel, numbered as its rows are.
Inputs inputs_of(const MechanismSpec& spec);

/// Like make_channel(), but on all the kernel's rows, whether a table has them or not. Each
/// output's arcs are in order of rising weight.
Channel whole_channel(const MechanismSpec& spec);

}  // namespace leakbound::certify
