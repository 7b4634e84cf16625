#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "command.h"
#include "host.h"
#include "json_object.h"

namespace leakbound::cli {

Flag output_flag(const std::string& value, const std::string& help);
Flag json_flag();
Flag partition_flag();

/// How many of the outputs go to standard output.
std::ptrdiff_t files_on_standard_output(const Arguments& arguments);

enum class OutputKind { kTable, kMechanism, kReport, kCurve };

/// Refuses, before any work is done, an output that cannot be created, whose name promises another
/// format, or that is an input or another output. It knows every flag that names a file; `main` is
/// what this command's --output is.
void check_outputs(const Arguments& arguments, OutputKind main = OutputKind::kTable);

/// The field `output`, which is null for an output in memory.
void add_output_field(JsonObject& json, const Arguments& arguments);

/// Gives the console what was detected in the tables, the warnings, the object and the text.
void print_result(const Arguments& arguments, JsonObject json, const std::string& text,
                  const std::vector<std::string>& warnings = {});

}  // namespace leakbound::cli
