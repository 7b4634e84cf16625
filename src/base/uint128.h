#pragma once

namespace leakbound {

using Uint128 = __uint128_t;

}  // namespace leakbound
