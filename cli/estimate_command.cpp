#include "command.h"

namespace leakbound::cli {

Command estimate_command() { return {"estimate", "PENDING", {}, {}, nullptr}; }

}  // namespace leakbound::cli
