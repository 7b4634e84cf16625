#pragma once

#include "command.h"
#include "json_object.h"

namespace leakbound::cli {

Flag output_flag(const std::string& value, const std::string& help);
Flag json_flag();

/// Refuses, before any work is done, an output that cannot be created or that is an input or
/// another output. It knows every flag that names a file.
void check_outputs(const Arguments& arguments);

/// Prints what was detected in the tables and the warnings, then the object with --json and
/// otherwise the text.
void print_result(const Arguments& arguments, JsonObject json, const std::string& text,
                  const std::vector<std::string>& warnings = {});

}  // namespace leakbound::cli
