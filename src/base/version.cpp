#include "leakbound/version.h"

namespace leakbound {

std::string_view version() { return LEAKBOUND_VERSION; }

}  // namespace leakbound
