#pragma once

#include <string>

#include "base/json_field.h"
#include "coding/encoder.h"

namespace leakbound {

/// The value of a mechanism file's "encoder" field, indented for the top level.
std::string encoder_json(const Encoder& encoder);

/// Throws InputError unless it gives every row a cell.
Encoder read_encoder(const JsonField& field);

/// The name for the column of this encoder's cells. Its derivation is part of the file's format.
std::string cell_column_of(const Encoder& encoder);

}  // namespace leakbound
