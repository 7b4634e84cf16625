#pragma once

#include <string>
#include <vector>

#include "command.h"
#include "leakbound/coding.h"
#include "present/summary/coding_sentences.h"

namespace leakbound::cli {

FlagGroup coding_flags();

/// The one of `columns` that `name` gives in another case, or else `name`.
std::string as_named_in(const Columns& columns, const std::string& name);

/// `columns` are those that the command uses, to which a flag that names none applies.
CodingRules read_coding_flags(const Arguments& arguments, const Columns& columns);

}  // namespace leakbound::cli
