#pragma once

#include <string>

#include "base/json_field.h"
#include "leakbound/coding.h"

namespace leakbound {

/// The value of a mechanism file's "coding" field, indented for the top level.
std::string coding_json(const Coding& coding);
Coding read_coding(const JsonField& field);

}  // namespace leakbound
