#include "coding_flags.h"

namespace leakbound::cli {

FlagGroup coding_flags() { return {"Bins, missing and rare values", {}}; }
CodingRules read_coding_flags(const Arguments&, const Columns&) { return {}; }
std::vector<std::string> describe_coding(const Coding&) { return {}; }

}  // namespace leakbound::cli
