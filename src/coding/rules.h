#pragma once

#include "leakbound/coding.h"

namespace leakbound {

/// Throws InputError for rules that no table could make right, or that name another column than
/// those in use.
void validate_rules(const CodingRules& rules, const Columns& in_use);

/// As fit_coding(), for some of the columns. `rules` must be valid, and may name others too.
Coding fit_columns(const Counts& counts, const CodingRules& rules, const Columns& columns);

/// Whether each weight is a number of rows. Fractional weights say nothing about people.
bool counts_rows(const Counts& counts);

}  // namespace leakbound
