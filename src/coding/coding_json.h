#pragma once

#include <string>

#include "leakbound/coding.h"
#include "release/json_field.h"

namespace leakbound {

/// The value of a mechanism file's "coding" field, indented for the top level.
std::string coding_json(const Coding& coding);
Coding read_coding(const JsonField& field);

}  // namespace leakbound
