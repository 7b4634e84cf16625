#include "command.h"

namespace leakbound::cli {

Command key_command() { return {"key", "PENDING", {}, {}, nullptr}; }

}  // namespace leakbound::cli
