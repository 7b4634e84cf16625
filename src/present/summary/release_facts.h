// What a summary and a report both say of one released file.
#pragma once

#include <optional>
#include <string>

#include "present/summary/readers.h"
#include "present/summary/summary.h"

namespace leakbound {

/// Adds how the rows were drawn, what their groups show, and which records are published whole.
void describe_draw(Summary& summary, const MechanismSpec& spec, const MadeRelease& release);

/// "3 of the 4 records that only one person has are published whole"
std::string describe_republished(const Release& release);

/// What that means for those people.
inline constexpr const char* kRepublishedHarm =
    "someone who knows a few of such a person's values can look up the rest, and infer the secret";

/// The sentences for a file that equals the table without its secret.
std::string describe_plain_equivalent(const Columns& useful, bool is_coded);

/// Whether any useful column is released in bins, pools or merged spellings.
bool codes_useful_columns(const MechanismSpec& spec);

}  // namespace leakbound
