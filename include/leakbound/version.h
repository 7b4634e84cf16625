#pragma once

#include <string_view>

namespace leakbound {

std::string_view version();

}  // namespace leakbound
