#pragma once

#include <string>

#include "leakbound/coding.h"
#include "model/held_column.h"

namespace leakbound {

/// Whether any of the rules applies to that column.
bool has_rule(const CodingRules& rules, const std::string& column);

/// Codes the column as `rules` say, and adds how to `coding`.
void code_column(const CodingRules& rules, HeldColumn& column, Coding& coding);

/// The column, with each cell as `coding` has it.
HeldColumn recoded(const HeldColumn& column, const Coding& coding);

}  // namespace leakbound
